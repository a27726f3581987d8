import {
  baseName,
  displayPath,
  isUntitled,
  parentPath,
  type Settings,
  type Trust,
  type WindowStart,
} from '@codalus/protocol';
import { createEffect, createSignal, on } from 'solid-js';
import { createStore, reconcile } from 'solid-js/store';
import { host, onDisconnect, onReconnect } from './host.ts';

type Session = Pick<WindowStart, 'folder' | 'home' | 'door' | 'system' | 'version' | 'remembered'>;

/** Fixed for the life of the page, and filled in before any feature runs. */
export const session = {} as Readonly<Session>;

/** The user's own keyboard, whatever system the host is on. */
export const isMac = navigator.platform.startsWith('Mac');

const [currentSettings, setSettings] = createStore({} as Settings);
const [currentTrust, setTrust] = createSignal<Trust>('undecided');
const [isConnected, setConnected] = createSignal(true);

/** Reactive, key by key. */
export const settings: Readonly<Settings> = currentSettings;
export const trust = currentTrust;
export const connected = isConnected;

function adopt(start: WindowStart): void {
  setSettings(reconcile(start.settings));
  setTrust(start.trust);
}

export function beginSession(start: WindowStart): void {
  Object.assign(session, start);
  adopt(start);
  host.settings.on('changed', (next) => setSettings(reconcile(next)));
  host.window.on('trustChanged', setTrust);
  onDisconnect(() => setConnected(false));
  onReconnect(() => {
    setConnected(true);
    host.window.start().then(adopt, () => {});
  });
}

export const hasFolder = (): boolean => session.folder !== undefined;

/** Stores one of the user's settings, or with `undefined` removes it. */
export function writeSetting(key: string, value: unknown): Promise<void> {
  // JSON unwraps what was read from a store, and drops the entries that are undefined.
  return host.settings.write({ target: 'user', key, value: value && JSON.parse(JSON.stringify(value)) });
}

/** How a path reads in the interface: relative to the folder where it can be. */
export function shortPath(path: string): string {
  return isUntitled(path) ? baseName(path) : displayPath(session.folder, path);
}

/** The folder that a file is in, to show beside its name. Empty at the top of the open folder. */
export function shortFolder(path: string): string {
  return isUntitled(path) || parentPath(path) === session.folder ? '' : shortPath(parentPath(path));
}

/** What `remember` stored under this key in an earlier window on this folder. */
export function recalled<T>(key: string): T | undefined {
  return session.remembered[key] as T | undefined;
}

const REMEMBER_MILLISECONDS = 200;

/** Stores a reactive, JSON-shaped value for this folder whenever it changes. Call it under a reactive owner. */
export function remember(key: string, value: () => unknown): void {
  let timer: number | undefined;
  const store = (): void => {
    clearTimeout(timer);
    timer = undefined;
    // A write lost to a dropped connection is made again on reconnect.
    host.window.remember({ key, value: JSON.parse(JSON.stringify(value())) }).catch(() => {});
  };
  createEffect(
    on([() => JSON.stringify(value()), connected], () => {
      timer ??= setTimeout(store, REMEMBER_MILLISECONDS);
    }),
  );
  window.addEventListener('pagehide', () => timer !== undefined && store());
}
