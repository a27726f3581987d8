import { type Component, catchError } from 'solid-js';
import type { monaco } from '../editors/monaco.ts';
import type { Replica } from '../editors/replica.ts';
import type { Tab } from '../editors/tabs.ts';
import type { Command } from './commands.ts';
import { showError } from './notifications.ts';
import type { PickSource } from './quick-pick.ts';

export type Dock = 'side' | 'panel' | 'right';

/**
 * A docked view, drawn in a region named by its title. It loads when first shown and then stays mounted.
 * Its element marked `data-autofocus` takes the focus, and one of class `view-actions` goes into the header.
 */
export interface View {
  id: string;
  title: string;
  icon: string;
  dock: Dock;
  order: number;
  badge?(): number | undefined;
  load(): Promise<Component<{ visible: boolean }>>;
}

/** Draws tabs of one kind in the editor area. The text editor is the kind `file`. */
export interface TabKind {
  kind: string;
  icon?: string;
  /** Claims files that open as this kind rather than as text. */
  opens?(path: string): boolean;
  /** The tab holds its path's document, so it shows unsaved text and can be saved. */
  holdsDocument?: boolean;
  load(): Promise<Component<{ tab: Tab }>>;
}

export interface StatusItem {
  side: 'left' | 'right';
  order: number;
  /** Usually a `StatusButton`. */
  component: Component;
}

/** A mark on a file's row in the Explorer, and on its tab. */
export interface Decoration {
  icon?: string;
  letter?: string;
  /** Colours the name too. */
  tone?: 'muted' | 'success' | 'warning' | 'danger';
  tooltip: string;
}

/** What quick open lists while its text starts with `prefix`. The longest matching prefix wins. */
export interface QuickMode extends PickSource {
  prefix: string;
}

/** What a folder under `features` adds to the workbench. Keep its entry light: import the rest on first use. */
export interface Feature {
  commands?: Command[];
  views?: View[];
  tabKinds?: TabKind[];
  statusItems?: StatusItem[];
  quickModes?: QuickMode[];
  /** Drawn under the menu bar for as long as the window lives: banners and dialogs. */
  overlay?: Component;
  /** Reactive, and asked only for what is on screen. */
  decorate?(path: string, kind: 'file' | 'folder'): Decoration | undefined;
  /** Runs once when the window is up, under a reactive owner. */
  start?(): void;
  /** Runs for each text editor, under its reactive owner. An editor shows one document after another: see `onDidChangeModel`. */
  attachEditor?(editor: monaco.editor.IStandaloneCodeEditor): void;
  /** May edit the model before a save. A failure or a long delay doesn't stop the save. */
  beforeSave?(replica: Replica, reason: 'manual' | 'automatic', signal: AbortSignal): Promise<void>;
}

let installed: readonly Feature[] = [];

export function installFeatures(features: readonly Feature[]): void {
  installed = features;
}

type Item<T> = T extends readonly (infer Element)[] ? Element : T;

/** What all features give under one key, in their order. */
export function contributed<Key extends keyof Feature>(key: Key): Item<NonNullable<Feature[Key]>>[] {
  return installed.flatMap((feature): unknown => feature[key] ?? []) as Item<NonNullable<Feature[Key]>>[];
}

export function startFeatures(): void {
  for (const start of contributed('start')) catchError(start, showError);
}
