import { commandAction } from '../../core/commands.ts';
import './tests.css';
import { count, describeTestCounts, figure } from '@codalus/protocol';
import { createEffect, createMemo, createSignal, For, type JSX, Match, on, Show, Switch, untrack } from 'solid-js';
import { attempt, runCommand } from '../../core/commands.ts';
import { session, shortFolder, shortPath, trust } from '../../core/session.ts';
import { Banner } from '../../ui/Banner.tsx';
import { CommandButton, Icon, IconButton } from '../../ui/Icon.tsx';
import { Tree } from '../../ui/Tree.tsx';
import { canDebug, debug, goTo, menuFor, run, showResult } from './actions.ts';
import { type Branch, formatDuration, type Row, rowsOf } from './outline.ts';
import { isTesting, testRun } from './run-state.ts';
import { StateIcon } from './StateIcon.tsx';
import { isLoaded, load, outline, selectedBranch, selection } from './store.ts';

/** With more tests than this, a file stays folded until it fails. */
const MOST_UNFOLDED = 100;
const MOST_PROBLEMS = 3;

const totalTests = (): number => outline().suites.reduce((sum, { tests }) => sum + tests, 0);

function TestRow(props: { branch: Branch }): JSX.Element {
  const item = createMemo(() => props.branch.item);
  const summary = (): string => {
    const { kind, milliseconds = 0, state } = item();
    const { tests, failed } = props.branch;
    if (kind === 'test') return milliseconds >= 1 && state !== 'skipped' ? formatDuration(milliseconds) : '';
    return failed > 0 ? `${figure(failed)} failed` : tests > 0 ? figure(tests) : '';
  };
  return (
    <>
      <StateIcon state={props.branch.state} />
      <span class="label" title={[item().name, item().failure?.summary].filter(Boolean).join('\n')}>
        {item().name}
        <Show when={item().kind === 'file'}>
          <span class="description">{shortFolder(item().path)}</span>
        </Show>
      </span>
      <span class="description figure">{summary()}</span>
      <span class="row-actions">
        <IconButton icon="play" label="Run" tabIndex={-1} onClick={() => attempt(() => run([item().id]))} />
        <Show when={canDebug(item())}>
          <IconButton icon="debug-alt-small" label="Debug" tabIndex={-1} onClick={() => attempt(() => debug(item()))} />
        </Show>
      </span>
    </>
  );
}

function Summary(): JSX.Element {
  const words = (): string => {
    const last = testRun();
    if (!last) return count(totalTests(), 'test');
    const counts = describeTestCounts(last);
    if (last.outcome === 'running') return last.passed + last.failed > 0 ? `Running: ${counts}` : 'Running…';
    if (last.outcome === 'cancelled') return `Cancelled: ${counts}`;
    return last.passed + last.failed + last.skipped > 0
      ? `${counts} in ${formatDuration(last.milliseconds)}`
      : 'No test ran';
  };
  return (
    <p class="test-summary" role="status" aria-busy={isTesting()}>
      {words()}
    </p>
  );
}

function NoTests(): JSX.Element {
  return (
    <div class="empty-state">
      <Switch>
        <Match when={session.folder === undefined}>
          <p>Open a folder to see its tests.</p>
          <button type="button" class="button" onClick={() => runCommand('folder.open')}>
            Open Folder…
          </button>
        </Match>
        <Match when={!isLoaded()}>
          <p>
            <Icon name="loading" /> Looking for tests…
          </p>
        </Match>
        <Match when={true}>
          <p>No tests were found.</p>
          <p>Add one for Vitest, Jest, node:test, pytest, Go, Cargo or .NET, and it shows here as you save it.</p>
          <button type="button" class="button" onClick={() => runCommand('tests.refresh')}>
            Look Again
          </button>
        </Match>
      </Switch>
    </div>
  );
}

export function ExplorerView(props: { visible: boolean }): JSX.Element {
  const [filter, setFilter] = createSignal('');
  const [onlyFailed, setOnlyFailed] = createSignal(false);
  /** What the user has folded or unfolded. */
  const [folds, setFolds] = createSignal<ReadonlyMap<string, boolean>>(new Map());
  const [allFolded, setAllFolded] = createSignal(false);
  /** What has failed stays open while it runs again, and when it passes. */
  const hasFailedBefore = new Set<string>();
  const isFiltered = (): boolean => filter().trim() !== '' || onlyFailed();
  let view!: HTMLDivElement;
  void load();

  const rows = createMemo((last: Row[]) => {
    if (!props.visible) return last;
    const [chosen, folded] = [folds(), allFolded()];
    const isOpen = totalTests() <= MOST_UNFOLDED || isFiltered();
    function isExpanded({ item, failed }: Branch): boolean {
      if (failed > 0) hasFailedBefore.add(item.id);
      const byDefault =
        item.kind === 'suite' || (!folded && (isOpen || item.kind !== 'file' || hasFailedBefore.has(item.id)));
      return chosen.get(item.id) ?? byDefault;
    }
    const pathOf = ({ path }: { path: string }): string => shortPath(path);
    return rowsOf(outline(), { filter: filter(), onlyFailed: onlyFailed(), isExpanded, pathOf });
  }, []);

  function setAllFolds(folded: boolean): void {
    setFolds(new Map());
    setAllFolded(folded);
  }
  createEffect(on([filter, onlyFailed], () => setAllFolds(false), { defer: true }));

  // A test that is selected from elsewhere comes into view.
  createEffect(
    on(selection.focused, (id) => {
      if (untrack(rows).some((row) => row.id === id)) return;
      const opened = new Map(folds());
      for (let above = selectedBranch()?.parent; above; above = above.parent) opened.set(above.item.id, true);
      setFolds(opened);
    }),
  );

  const chosenBranches = (): Branch[] => [...selection.selected()].flatMap((id) => outline().byId.get(id) ?? []);

  function toggle({ id, expanded, branch }: Row): void {
    setFolds((before) => new Map(before).set(id, !expanded));
    if (branch.item.state === 'failed') showResult(id);
  }

  function open({ id, branch }: Row, { preview }: { preview: boolean }): void {
    goTo(branch, { preview, focus: !preview });
    if (branch.item.state === 'failed') showResult(id);
  }

  function runOnKey(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || chosenBranches().length === 0) return;
    event.stopPropagation();
    void attempt(() => run(chosenBranches().map(({ item }) => item.id)));
  }

  function onFilterKey({ key, isComposing }: KeyboardEvent): void {
    if (isComposing) return;
    if (key === 'Escape') setFilter('');
    if (key !== 'ArrowDown') return;
    selection.select(rows()[0]?.id);
    view.querySelector<HTMLElement>('.tree')?.focus();
  }

  function showAll(): void {
    setFilter('');
    setOnlyFailed(false);
  }

  return (
    <div class="test-explorer" ref={view}>
      <div class="view-actions">
        <Show when={isTesting()} fallback={<CommandButton command="tests.runAll" icon="run-all" />}>
          <CommandButton command="tests.cancel" icon="debug-stop" />
        </Show>
        <CommandButton command="tests.runFailed" icon="run-errors" />
        <CommandButton command="tests.refresh" icon="refresh" />
        <IconButton
          icon={allFolded() ? 'expand-all' : 'collapse-all'}
          label={allFolded() ? 'Expand All' : 'Collapse All'}
          onClick={() => setAllFolds(!allFolded())}
        />
      </div>
      <Show when={outline().suites.length > 0} fallback={<NoTests />}>
        <div class="field test-filter">
          <input
            aria-label="Filter tests"
            placeholder="Filter (!word leaves out)"
            value={filter()}
            onInput={(event) => setFilter(event.currentTarget.value)}
            onKeyDown={onFilterKey}
          />
          <IconButton
            icon="filter"
            label="Show Only Failed Tests"
            aria-pressed={onlyFailed()}
            onClick={() => setOnlyFailed(!onlyFailed())}
          />
        </div>
        <Summary />
        <Show when={trust() !== 'trusted'}>
          <Banner icon="shield" actions={[commandAction('Trust This Folder…', 'trust.grant')]}>
            Tests run only in a trusted folder.
          </Banner>
        </Show>
        <For
          each={testRun()
            ?.problems.slice(0, MOST_PROBLEMS)
            .map(({ message, folder }) => (folder === session.folder ? message : `${shortPath(folder)}: ${message}`))}
        >
          {(message) => (
            <Banner icon="warning" actions={[{ label: 'Details', run: () => showResult(undefined) }]}>
              {message}
            </Banner>
          )}
        </For>
        <Show
          when={rows().length > 0}
          fallback={
            <div class="empty-state">
              <p>{filter().trim() ? 'No test matches the filter.' : 'No test has failed.'}</p>
              <button type="button" class="button" onClick={showAll}>
                Show All
              </button>
            </div>
          }
        >
          <div class="test-tree" on:keydown={{ handleEvent: runOnKey, capture: true }}>
            <Tree
              label="Tests"
              rows={rows()}
              selection={selection}
              multiple
              autofocus
              rowProps={({ label, branch }) => ({ 'aria-label': `${label} ${branch.state}` })}
              menu={() => menuFor(chosenBranches())}
              onToggle={toggle}
              onOpen={open}
            >
              {(row) => <TestRow branch={row().branch} />}
            </Tree>
          </div>
        </Show>
      </Show>
    </div>
  );
}
