import {
  count,
  type Dispose,
  type FileMatches,
  type FileReplacements,
  messageOf,
  type Replacement,
  type ReplaceOutcome,
  type TextMatch,
} from '@codalus/protocol';
import { batch, createSignal } from 'solid-js';
import { ask } from '../../core/dialogs.ts';
import { host } from '../../core/host.ts';
import { notify } from '../../core/notifications.ts';
import { shortPath } from '../../core/session.ts';
import { flushAll } from '../../editors/documents.ts';
import { currentQuery, form } from './form.ts';
import { type Place, shifted } from './shifting.ts';

type Progress =
  | { stage: 'idle' | 'searching' | 'stopped' | 'replacing' }
  | { stage: 'done'; limitReached: boolean }
  | { stage: 'failed'; message: string };

const [found, setFound] = createSignal<readonly FileMatches[]>([]);
const [currentProgress, setProgress] = createSignal<Progress>({ stage: 'idle' });
/** Files and matches that the user took off the list. They stay off until the search itself changes. */
const [dismissed, setDismissed] = createSignal<ReadonlySet<string>>(new Set());
let running: AbortController | undefined;
let searchedFor = '';
let askedFor = '';

export const progress = currentProgress;
export const matchId = (path: string, match: Place): string => `${path}\0${match.line}:${match.column}`;

export function results(): readonly FileMatches[] {
  const gone = dismissed();
  if (gone.size === 0) return found();
  return found()
    .map(({ path, matches }) => ({ path, matches: matches.filter((match) => !gone.has(matchId(path, match))) }))
    .filter(({ path, matches }) => matches.length > 0 && !gone.has(path));
}

export function dismiss(id: string): void {
  setDismissed((all) => new Set([...all, id]));
}

/** Whether positions in the list were chosen by hand, so that a refresh might undo the choice. */
export const hasDismissals = (): boolean => dismissed().size > 0;

/** The results answer what the form says now. */
export const isCurrent = (): boolean => askedFor === JSON.stringify(currentQuery() ?? null);

export function stopSearch(): void {
  running?.abort();
  setProgress({ stage: 'stopped' });
}

export async function search(): Promise<void> {
  running?.abort();
  running = new AbortController();
  const { signal } = running;
  const query = currentQuery();
  const sought = JSON.stringify({ ...query, replace: undefined });
  const isRefresh = sought === searchedFor;
  searchedFor = sought;
  askedFor = JSON.stringify(query ?? null);
  batch(() => {
    if (!isRefresh) {
      setDismissed(new Set<string>());
      setFound([]);
    }
    setProgress({ stage: query ? 'searching' : 'idle' });
  });
  if (!query) return;

  let all: FileMatches[] = [];
  function onProgress(files: FileMatches[]): void {
    all = [...all, ...files].sort((a, b) => (a.path < b.path ? -1 : 1));
    // A refresh swaps the list once, so that it doesn't empty and fill under the pointer.
    if (!isRefresh) setFound(all);
  }
  let outcome: Progress;
  try {
    await flushAll();
    outcome = { stage: 'done', ...(await host.search.text(query, { signal, onProgress })) };
  } catch (error) {
    outcome = { stage: 'failed', message: messageOf(error) };
  }
  if (signal.aborted) return;
  batch(() => {
    setFound(all);
    setProgress(outcome);
  });
}

export function replacementsOf(matches: readonly TextMatch[]): Replacement[] {
  return matches.flatMap(({ line, column, text, replacement }) =>
    replacement === undefined ? [] : { line, column, text, replacement },
  );
}

/** Keeps dismissed matches dismissed, though the replacements before them have moved them. */
function followReplacements(files: FileReplacements[]): void {
  const byPath = new Map(files.map(({ path, replacements }) => [path, replacements]));
  const moved = [...dismissed()].map((id) => {
    const [path = '', line, column] = id.split(/\0|(?<=\0\d+):/);
    return line ? matchId(path, shifted({ line: Number(line), column: Number(column) }, byPath.get(path) ?? [])) : id;
  });
  batch(() => {
    setFound((all) => all.filter(({ path }) => !byPath.has(path)));
    setDismissed(new Set(moved));
  });
}

let withdrawUndo: Dispose | undefined;

async function applyReplacements(files: FileReplacements[]): Promise<ReplaceOutcome> {
  running?.abort();
  setProgress({ stage: 'replacing' });
  try {
    await flushAll();
    const outcome = await host.search.replace(files);
    followReplacements(files.filter(({ path }) => outcome.undo.some((done) => done.path === path)));
    const lines = outcome.skipped.map(({ path, reason }) => `${shortPath(path)}: ${reason}`);
    if (lines.length > 0)
      notify({ severity: 'warning', message: [`${count(lines.length, 'file')} left unchanged.`, ...lines].join('\n') });
    return outcome;
  } finally {
    void search();
  }
}

/** Replaces exactly what the list shows, never a match that has appeared since. */
export async function replace(files: readonly FileMatches[]): Promise<void> {
  if (!isCurrent() || progress().stage !== 'done') return;
  const chosen = files.map(({ path, matches }) => ({ path, replacements: replacementsOf(matches) }));
  const describe = (list: FileReplacements[]): string => {
    const total = list.reduce((sum, { replacements }) => sum + replacements.length, 0);
    return `${count(total, 'match', 'matches')} in ${count(list.length, 'file')}`;
  };
  const question = {
    title: `Replace ${describe(chosen)}?`,
    detail: `${form.replace === '' ? 'They are deleted.' : `They become "${form.replace}".`} Files without other unsaved changes are saved.`,
    choices: ['Replace'],
  };
  if (chosen.length > 1 && !(await ask(question))) return;
  const { undo } = await applyReplacements(chosen);
  if (undo.length === 0) return;
  withdrawUndo?.();
  withdrawUndo = notify({
    severity: 'info',
    message: `Replaced ${describe(undo)}.`,
    actions: [{ label: 'Undo', run: () => applyReplacements(undo) }],
  });
}
