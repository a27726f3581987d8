import type { Breakpoint, DebugState } from '@codalus/protocol';
import { isUntitled } from '@codalus/protocol';
import { createSignal } from 'solid-js';
import { host, onReconnect } from '../../core/host.ts';
import { showUnlessDisconnected } from '../../core/notifications.ts';
import { recalled, remember } from '../../core/session.ts';
import { activeTab } from '../../editors/tabs.ts';

export interface KeptBreakpoint extends Breakpoint {
  enabled: boolean;
}

/** What a folder keeps between windows. */
interface Kept {
  version: 1;
  breakpoints: KeptBreakpoint[];
  watches: string[];
  filters: Record<string, string[]>;
  /** A configuration's name, or empty for the current file. */
  chosen?: string;
  active: boolean;
}

const [current, setCurrent] = createSignal<DebugState | null>();

export const [breakpoints, setBreakpoints] = createSignal<readonly KeptBreakpoint[]>([]);
export const [watches, setWatches] = createSignal<readonly string[]>([]);
/** For each type of debugger, the exceptions to stop on. */
export const [filters, setFilters] = createSignal<Record<string, string[]>>({});
export const [chosenConfiguration, chooseConfiguration] = createSignal<string>();

/** The running or the last session, whichever window started it. */
export const debugState = current;
export const isDebugging = (): boolean => (current()?.status ?? 'ended') !== 'ended';
export const isPaused = (): boolean => current()?.status === 'paused';

/** The file that the active tab shows as text, unless it has never been saved. */
export function currentFile(): string | undefined {
  const { kind, path } = activeTab() ?? {};
  return kind === 'file' && !isUntitled(path ?? '') ? path : undefined;
}

export function followDebugger(): void {
  const load = (): Promise<unknown> => host.debug.state().then(setCurrent, showUnlessDisconnected);
  const kept = recalled<Kept>('debug');
  if (kept?.version === 1) {
    setBreakpoints(kept.breakpoints);
    setWatches(kept.watches);
    setFilters(kept.filters);
    chooseConfiguration(kept.chosen);
    // Asking loads the host's debugger, which a start should not pay for unless a program may be paused in it.
    if (kept.active) void load();
  }
  host.debug.on('stateChanged', setCurrent);
  onReconnect(() => current() && load());
  remember('debug', () => ({
    version: 1,
    breakpoints: breakpoints(),
    watches: watches(),
    filters: filters(),
    chosen: chosenConfiguration(),
    active: isDebugging(),
  }));
}
