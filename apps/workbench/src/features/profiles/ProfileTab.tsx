import { commandAction } from '../../core/commands.ts';
import { wordFilter } from '../../core/fuzzy.ts';
import './profiles.css';
import {
  baseName,
  codeOf,
  count,
  formatMilliseconds,
  isInside,
  joinPath,
  messageOf,
  type ProfileReport,
} from '@codalus/protocol';
import { createEffect, createMemo, createSignal, type JSX, Match, on, onCleanup, Show, Switch } from 'solid-js';
import { attempt } from '../../core/commands.ts';
import { touches } from '../../core/file-changes.ts';
import { host } from '../../core/host.ts';
import { pickPath } from '../../core/path-picker.ts';
import { session, trust } from '../../core/session.ts';
import { openFile, openTab, type Tab } from '../../editors/tabs.ts';
import { Icon, IconButton } from '../../ui/Icon.tsx';
import { Sash } from '../../ui/Sash.tsx';
import { createTreeSelection } from '../../ui/tree-selection.ts';
import { isAiOn } from '../ai/status.ts';
import { summarize } from './actions.ts';
import { FlameGraph } from './FlameGraph.tsx';
import { type FunctionRow, FunctionTable } from './FunctionTable.tsx';
import { placeOf } from './functions.ts';

async function saveCopy(from: string): Promise<void> {
  const to = await pickPath('save', joinPath(session.folder ?? session.home, baseName(from)));
  if (!to || to === from) return;
  // The picker has asked whether to replace it.
  if ((await host.files.kindOf({ path: to })) === 'file') await host.files.delete({ path: to, permanently: true });
  await host.files.copy({ from, to });
  openFile(to);
}

function Report(props: { path: string; report: ProfileReport }): JSX.Element {
  const { functions, busy, idle, samples } = props.report;
  const all = functions.map((own, index): FunctionRow => ({ id: String(index), depth: 0, label: own.name, own }));
  const selection = createTreeSelection();
  const [filter, setFilter] = createSignal('');
  const [tableHeight, setTableHeight] = createSignal(Math.round(window.innerHeight / 3));
  let searched: string[] | undefined;
  const rows = createMemo(() => {
    const matches = wordFilter(filter());
    if (!matches) return all;
    searched ??= functions.map((own) => `${own.name} ${placeOf(own)}`);
    return all.filter((_, index) => matches(searched?.[index] ?? ''));
  });
  const lit = createMemo(() => {
    const chosen = functions[Number(selection.focused() ?? -1)];
    return chosen ? new Set([chosen]) : rows() === all ? undefined : new Set(rows().map(({ own }) => own));
  });

  return (
    <div class="profile" on:keydown={({ key }) => key === 'Escape' && selection.select(undefined)}>
      <header>
        <span class="label">
          <strong>{formatMilliseconds(busy)}</strong> of work{' '}
          <span class="tone-muted">
            {formatMilliseconds(idle)} idle, {count(samples, 'sample')}, {count(functions.length, 'function')}
          </span>
        </span>
        <input
          class="field small"
          type="search"
          aria-label="Filter functions"
          placeholder="Filter"
          onInput={({ target }) => {
            selection.select(undefined);
            setFilter(target.value);
          }}
        />
        <Show when={isAiOn()}>
          <button type="button" class="button small" onClick={() => attempt(() => summarize(props.path))}>
            <Icon name="sparkle" />
            Summarize with AI
          </button>
        </Show>
        <Show when={!isInside(session.folder ?? '/\0', props.path)}>
          <IconButton icon="save-as" label="Save a Copy…" onClick={() => attempt(() => saveCopy(props.path))} />
        </Show>
      </header>
      <FlameGraph report={props.report} lit={lit()} />
      <Sash
        label="Resize Table"
        grows="up"
        size={tableHeight()}
        min={60}
        max={() => 0.7 * window.innerHeight}
        onResize={setTableHeight}
      />
      <div class="profile-bottom" style={{ 'flex-basis': `${tableHeight()}px` }}>
        <FunctionTable rows={rows()} busy={busy} selection={selection} />
      </div>
    </div>
  );
}

export function ProfileTab(props: { tab: Tab }): JSX.Element {
  const [outcome, setOutcome] = createSignal<{ report?: ProfileReport; error?: unknown }>();
  const [changes, setChanges] = createSignal(0);
  const path = createMemo(() => props.tab.path ?? '');
  const readAgain = (): unknown => setChanges((number) => number + 1);
  onCleanup(host.files.on('changed', (files) => !files.overflow && touches(files, path()) && readAgain()));
  createEffect(
    on([path, trust, changes], () => {
      const abort = new AbortController();
      onCleanup(() => abort.abort());
      host.profiles.read({ path: path() }, abort).then(
        (report) => setOutcome({ report }),
        (error) => abort.signal.aborted || setOutcome({ error }),
      );
    }),
  );

  const fix = (): { label: string; run(): unknown } => {
    const code = codeOf(outcome()?.error);
    if (code === 'restricted') return commandAction('Trust Folder…', 'trust.grant');
    return code === 'bad-profile'
      ? { label: 'Open as Text', run: () => openTab({ kind: 'file', path: path() }) }
      : { label: 'Try Again', run: readAgain };
  };
  return (
    <Switch
      fallback={
        <div class="empty-state" role="status">
          <Icon name="loading" label="Reading the profile" />
        </div>
      }
    >
      <Match when={outcome()?.error}>
        <div class="empty-state" role="alert">
          <p>{messageOf(outcome()?.error)}</p>
          <button type="button" class="button" onClick={() => fix().run()}>
            {fix().label}
          </button>
        </div>
      </Match>
      <Match when={outcome()?.report?.busy === 0}>
        <p class="empty-state">This profile has no samples of any work. Profile a longer run.</p>
      </Match>
      <Match when={outcome()?.report} keyed>
        {(report) => <Report path={path()} report={report} />}
      </Match>
    </Switch>
  );
}
