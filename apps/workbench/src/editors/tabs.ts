import { baseName } from '@codalus/protocol';
import { batch, createSignal } from 'solid-js';
import { createStore, produce } from 'solid-js/store';
import { contributed, type TabKind } from '../core/feature.ts';
import { settings } from '../core/session.ts';
import { type HeldDocument, holdDocument, replicaAt } from './documents.ts';
import type { monaco } from './monaco.ts';
import type { Replica } from './replica.ts';

/** What a tab shows. It is stored as JSON, and two tabs with the same kind, path and data show the same thing. */
interface TabContent {
  kind: string;
  path?: string;
  /** The default is the file's name. */
  title?: string;
  data?: unknown;
}

export interface Tab extends TabContent {
  id: string;
  preview: boolean;
  /** When it was last shown, to come back to it when another closes. */
  shownAt: number;
  /** The caret and scroll position of a text editor, as JSON. */
  viewState?: string;
}

export interface Group {
  id: string;
  tabs: Tab[];
  activeId?: string;
  /** Its width relative to the other groups. */
  share: number;
}

export interface EditorLayout {
  groups: Group[];
  activeGroupId: string;
}

export interface OpenOptions {
  preview?: boolean;
  /** The default is true. */
  focus?: boolean;
  /** Opens in the next group, making one if need be. */
  toSide?: boolean;
  line?: number;
  column?: number;
  selection?: monaco.IRange;
}

export const MOST_GROUPS = 4;

const newGroup = (): Group => ({ id: crypto.randomUUID(), tabs: [], share: 1 });
const firstGroup = newGroup();
const [layout, setLayout] = createStore<EditorLayout>({ groups: [firstGroup], activeGroupId: firstGroup.id });
const [request, setRequest] = createSignal<{ tabId: string; focus: boolean; selection?: monaco.IRange }>();
const held = new Map<string, HeldDocument>();

export const editorLayout: Readonly<EditorLayout> = layout;

/** What the tab that was opened last is to do once it is drawn. Whoever does it calls `clearRevealRequest`. */
export const revealRequest = request;
export const clearRevealRequest = (): void => void setRequest(undefined);

/** The user has gone elsewhere while the tab was loading, so it is to leave the focus there. */
export function forgoFocus(): void {
  setRequest((pending) => (pending?.focus ? { ...pending, focus: false } : pending));
}

export function updateLayout(change: (draft: EditorLayout) => void): void {
  setLayout(produce(change));
}

export function updateTab(tabId: string, change: Partial<Tab>): void {
  setLayout('groups', {}, 'tabs', ({ id }) => id === tabId, change);
}

export function allTabs(): Tab[] {
  return layout.groups.flatMap((group) => group.tabs);
}

export function groupOf(tabId: string, within: EditorLayout = layout): Group | undefined {
  return within.groups.find((group) => group.tabs.some(({ id }) => id === tabId));
}

export function activeGroup(within: EditorLayout = layout): Group {
  return within.groups.find(({ id }) => id === within.activeGroupId) ?? (within.groups[0] as Group);
}

export function activeTab(group: Group = activeGroup()): Tab | undefined {
  return group.tabs.find(({ id }) => id === group.activeId);
}

export function titleOf(tab: TabContent): string {
  return tab.title ?? baseName(tab.path ?? '');
}

export function kindOf(tab: TabContent): TabKind | undefined {
  return contributed('tabKinds').find(({ kind }) => kind === tab.kind);
}

export function holdsDocument(tab: TabContent): tab is TabContent & { path: string } {
  return tab.path !== undefined && (tab.kind === 'file' || kindOf(tab)?.holdsDocument === true);
}

/** The documents that have a tab. */
export function documentPaths(): string[] {
  return [...new Set(allTabs().flatMap((tab) => (holdsDocument(tab) ? tab.path : [])))];
}

/** The tab's document. It loads on the first call, and is held until the tab closes. */
export function documentOf(tab: Tab): HeldDocument | undefined {
  const own = held.get(tab.id);
  if (!holdsDocument(tab) || own?.path() === tab.path || !groupOf(tab.id)) return own;
  // Only a loaded text follows its file's move by itself.
  held.set(tab.id, holdDocument(tab.path));
  own?.release();
  return held.get(tab.id);
}

/** The tab's model, if it has loaded. */
export function replicaOf(tab: Tab | undefined): Replica | undefined {
  return tab && holdsDocument(tab) ? replicaAt(tab.path) : undefined;
}

function sameContent(a: TabContent, b: TabContent): boolean {
  return a.kind === b.kind && a.path === b.path && JSON.stringify(a.data) === JSON.stringify(b.data);
}

export function activateTab(tabId: string, options: OpenOptions = {}): void {
  const { line, column = 1, focus = true } = options;
  const caret = line && { startLineNumber: line, startColumn: column, endLineNumber: line, endColumn: column };
  batch(() => {
    updateLayout((draft) => {
      const group = groupOf(tabId, draft);
      if (!group) return;
      group.activeId = tabId;
      draft.activeGroupId = group.id;
    });
    updateTab(tabId, { shownAt: Date.now() });
    setRequest({ tabId, focus, selection: options.selection ?? (caret || undefined) });
  });
}

/** Adds a tab after the active one, unless its group has it already. */
export function addTab(content: TabContent, options: OpenOptions = {}): Tab {
  const preview = options.preview === true && settings['workbench.previewTabs'];
  const { kind, path, title, data } = content;
  let id: string = crypto.randomUUID();
  let replaced: Tab | undefined;
  updateLayout((draft) => {
    const next = draft.groups.indexOf(activeGroup(draft)) + 1;
    if (options.toSide && next === draft.groups.length && next < MOST_GROUPS && activeGroup(draft).tabs.length > 0) {
      draft.groups.push(newGroup());
    }
    const group = (options.toSide && draft.groups[next]) || activeGroup(draft);
    const existing = group.tabs.find((tab) => sameContent(tab, content));
    if (existing) {
      existing.preview &&= preview;
      id = existing.id;
      return;
    }
    replaced = preview ? group.tabs.find((tab) => tab.preview && !replicaOf(tab)?.dirty) : undefined;
    const after = group.tabs.findIndex((tab) => tab.id === (replaced?.id ?? group.activeId));
    group.tabs.splice(after + 1, 0, { kind, path, title, data, id, preview, shownAt: 0 });
    group.activeId ??= id;
  });
  if (replaced) removeTabs([replaced.id]);
  return allTabs().find((tab) => tab.id === id) as Tab;
}

export function openTab(content: TabContent, options: OpenOptions = {}): Tab {
  return batch(() => {
    const tab = addTab(content, options);
    activateTab(tab.id, options);
    return tab;
  });
}

export function openFile(path: string, options: OpenOptions = {}): Tab {
  const kind = contributed('tabKinds').find(({ opens }) => opens?.(path))?.kind ?? 'file';
  return openTab({ kind, path }, options);
}

/** Gives each group an active tab, and drops the groups left empty. */
function tidy(draft: EditorLayout): void {
  for (const group of draft.groups) {
    if (!activeTab(group)) group.activeId = group.tabs.toSorted((a, b) => b.shownAt - a.shownAt)[0]?.id;
  }
  const used = draft.groups.filter((group) => group.tabs.length > 0);
  if (used.length < draft.groups.length) draft.groups = used.length > 0 ? used : draft.groups.slice(0, 1);
  draft.activeGroupId = activeGroup(draft).id;
}

/** Removes tabs without asking. To close them as the user would, see `closeTabs`. */
export function removeTabs(tabIds: readonly string[]): void {
  updateLayout((draft) => {
    for (const group of draft.groups) group.tabs = group.tabs.filter(({ id }) => !tabIds.includes(id));
    tidy(draft);
  });
  // A tab that was never shown holds nothing yet, and must not let another's unsaved text go out of sight.
  for (const tab of allTabs()) if (replicaOf(tab)?.dirty) documentOf(tab);
  for (const id of tabIds) {
    held.get(id)?.release();
    held.delete(id);
  }
}

/** Moves a tab in front of another, or to the end of a group. */
export function moveTab(tabId: string, groupId: string, beforeId?: string): void {
  if (tabId === beforeId) return;
  let twin: Tab | undefined;
  batch(() => {
    updateLayout((draft) => {
      const from = groupOf(tabId, draft);
      const to = draft.groups.find(({ id }) => id === groupId);
      const tab = from?.tabs.find(({ id }) => id === tabId);
      if (!from || !to || !tab) return;
      from.tabs.splice(from.tabs.indexOf(tab), 1);
      twin = to.tabs.find((other) => sameContent(other, tab));
      const index = to.tabs.findIndex(({ id }) => id === beforeId);
      to.tabs.splice(index < 0 ? to.tabs.length : index, 0, { ...tab, preview: false });
      tidy(draft);
    });
    if (twin) removeTabs([twin.id]);
    activateTab(tabId);
  });
}
