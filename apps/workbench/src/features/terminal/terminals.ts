import { codeOf, type TerminalExit, type TerminalInfo, type TerminalRequest } from '@codalus/protocol';
import { batch, createSignal } from 'solid-js';
import { createStore, reconcile } from 'solid-js/store';
import { commandAction } from '../../core/commands.ts';
import { host, onReconnect } from '../../core/host.ts';
import { showView, toggleDock, viewHasFocus } from '../../core/layout.ts';
import { showError, showUnlessDisconnected } from '../../core/notifications.ts';
import { recalled } from '../../core/session.ts';
import type { Screen } from './screen.ts';

const [list, setList] = createStore<TerminalInfo[]>([]);
const [chosenId, setChosenId] = createSignal<string>();
const [openings, setOpenings] = createSignal(0);
const waiters = new Map<string, (exit: TerminalExit | undefined) => void>();
let following: Promise<void> | undefined;

/** The host's terminals, once `followTerminals` has resolved. */
export const terminals: readonly TerminalInfo[] = list;
export const isOpening = (): boolean => openings() > 0;
/** What draws each terminal, while the view is mounted. */
export const screens = new Map<string, Screen>();
export const [isFinding, setFinding] = createSignal(false);

export function activeTerminal(): TerminalInfo | undefined {
  const id = chosenId() ?? recalled<string>('terminal');
  return list.find((terminal) => terminal.id === id) ?? list.at(-1);
}

export function activeScreen(): Screen | undefined {
  return screens.get(activeTerminal()?.id ?? '');
}

export function selectTerminal(id: string, { focus = true }: { focus?: boolean } = {}): void {
  setChosenId(id);
  showView('terminal', { focus });
}

function settleWaiters(): void {
  for (const [id, resolve] of waiters) {
    const terminal = list.find((each) => each.id === id);
    if (terminal && !terminal.exit) continue;
    waiters.delete(id);
    resolve(terminal?.exit && { ...terminal.exit });
  }
}

function adopt(next: TerminalInfo[]): void {
  const active = activeTerminal();
  const lostFocus = active && viewHasFocus('terminal') && !next.some(({ id }) => id === active.id);
  if (lostFocus && next.length === 0 && !isOpening()) toggleDock('panel');
  setList(reconcile(next));
  if (lostFocus && next.length > 0) showView('terminal');
  settleWaiters();
}

/** Starts mirroring the host's terminals. A window that never shows one never asks. */
export function followTerminals(): Promise<void> {
  const load = (): Promise<void> => host.terminal.list().then(adopt, showUnlessDisconnected);
  if (!following) {
    host.terminal.on('changed', adopt);
    onReconnect(load);
    following = load();
  }
  return following;
}

/** Opens a new tab, with the user's shell unless the request names a command, and gives it the focus. */
async function openTerminal(request: TerminalRequest = {}, options?: { focus?: boolean }): Promise<string> {
  batch(() => {
    setOpenings((count) => count + 1);
    showView('terminal', options);
  });
  try {
    await followTerminals();
    const { id } = await host.terminal.create({ ...activeScreen()?.size(), ...request });
    setChosenId(id);
    // The user may have moved on while the shell was starting.
    if (viewHasFocus('terminal')) showView('terminal');
    return id;
  } finally {
    setOpenings((count) => count - 1);
  }
}

export async function openShell(cwd?: string, options?: { focus?: boolean }): Promise<void> {
  try {
    await openTerminal({ cwd }, options);
  } catch (error) {
    const fix = commandAction('Open Settings', 'settings.openUserFile');
    showError(error, codeOf(error) === 'program-not-found' ? [fix] : undefined);
  }
}

/**
 * Runs a command in a tab of its own, which stays open afterwards. It is for what the user has asked for: the command
 * runs as they would, outside any sandbox. Resolves when it ends, with nothing if the tab was closed first.
 */
export async function runInTerminal(
  request: TerminalRequest & Required<Pick<TerminalRequest, 'command'>>,
): Promise<TerminalExit | undefined> {
  const id = await openTerminal(request);
  return new Promise((resolve) => {
    waiters.set(id, resolve);
    settleWaiters();
  });
}
