import { ActionButtons } from '../../ui/Banner.tsx';
import './tests.css';
import { count, type TestDetails, type TestFailure, type TestFrame, type TestProblem } from '@codalus/protocol';
import { createEffect, createMemo, createSignal, For, type JSX, Match, onCleanup, Show, Switch } from 'solid-js';
import { attempt, runCommand } from '../../core/commands.ts';
import { host } from '../../core/host.ts';
import { session, shortPath } from '../../core/session.ts';
import { DiffView } from '../../editors/DiffView.tsx';
import { openFile } from '../../editors/tabs.ts';
import { Icon, IconButton } from '../../ui/Icon.tsx';
import { isAiOn } from '../ai/status.ts';
import { askWhy, canDebug, debug, fixesFor, goTo, run } from './actions.ts';
import { type Branch, branchesUnder, formatDuration, fullName } from './outline.ts';
import { isTesting, testRun } from './run-state.ts';
import { StateIcon } from './StateIcon.tsx';
import { load, selectedBranch, selection } from './store.ts';

const MOST_LISTED = 50;
const DIFF_OPTIONS = {
  originalAriaLabel: 'Expected',
  modifiedAriaLabel: 'Actual',
  renderSideBySide: false,
  compactMode: true,
  lineNumbers: 'off',
  glyphMargin: false,
  lineDecorationsWidth: 24,
  overviewRulerLanes: 0,
  folding: false,
  wordWrap: 'on',
  minimap: { enabled: false },
  renderOverviewRuler: false,
  renderLineHighlight: 'none',
  scrollBeyondLastLine: false,
  stickyScroll: { enabled: false },
} as const;

function Frame(props: { frame: TestFrame }): JSX.Element {
  return (
    <li>
      <Show when={props.frame.path} fallback={<span class="description">{props.frame.name}</span>}>
        {(path) => (
          <>
            <button
              type="button"
              class="link"
              onClick={() => openFile(path(), { line: props.frame.line, column: props.frame.column })}
            >
              {[shortPath(path()), props.frame.line].filter(Boolean).join(':')}
            </button>
            <span class="description">{props.frame.name}</span>
          </>
        )}
      </Show>
    </li>
  );
}

function Failure(props: { failure: TestFailure }): JSX.Element {
  const [showsAll, setShowsAll] = createSignal(false);
  const frames = (): TestFrame[] => props.failure.frames.filter(({ library }) => showsAll() || !library);
  const folded = (): number => props.failure.frames.length - frames().length;
  return (
    <>
      <pre class="test-message">{props.failure.message}</pre>
      <Show when={props.failure.frames.length > 0}>
        <ul class="test-links" aria-label="Stack">
          <For each={frames()}>{(frame) => <Frame frame={frame} />}</For>
          <Show when={folded() > 0}>
            <li>
              <button type="button" class="description" onClick={() => setShowsAll(true)}>
                Show {count(folded(), 'frame')} in libraries
              </button>
            </li>
          </Show>
        </ul>
      </Show>
    </>
  );
}

/** For a file or a group: the ways to its failures. */
function FailuresBelow(props: { branch: Branch }): JSX.Element {
  const failed = (): Branch[] =>
    props.branch.failed === 0
      ? []
      : [...branchesUnder(props.branch.children)].filter(({ item }) => item.state === 'failed');
  return (
    <ul class="test-links" aria-label="Failed tests" hidden={failed().length === 0}>
      <For each={failed().slice(0, MOST_LISTED)}>
        {(branch) => (
          <li>
            <button type="button" class="link" onClick={() => selection.select(branch.item.id)}>
              {fullName(branch)}
            </button>
            <span class="description">{branch.item.failure?.summary}</span>
          </li>
        )}
      </For>
    </ul>
  );
}

function Result(props: { branch: Branch }): JSX.Element {
  const item = createMemo(() => props.branch.item);
  const [details, setDetails] = createSignal<TestDetails & { id: string }>();
  createEffect(() => {
    const { id } = item();
    // What a file printed may come after its tests' results.
    isTesting();
    let isCurrent = true;
    onCleanup(() => {
      isCurrent = false;
    });
    // A test that has gone meanwhile leaves this view with it.
    host.tests.details({ id }).then(
      (found) => isCurrent && setDetails({ ...found, id }),
      () => {},
    );
  });
  const shown = (): TestDetails | undefined => (details()?.id === item().id ? details() : undefined);
  const compared = (): TestFailure | undefined => shown()?.failures.find(({ expected }) => expected !== undefined);
  const facts = (): string => {
    const { state, milliseconds = 0 } = item();
    const time = milliseconds >= 1 && state !== 'skipped' ? ` in ${formatDuration(milliseconds)}` : '';
    return props.branch.state + time;
  };

  return (
    <>
      <header class="test-heading">
        <StateIcon state={props.branch.state} />
        <h3 class="label">{fullName(props.branch)}</h3>
        <span class="description">{facts()}</span>
        <Show when={item().state === 'failed' && isAiOn()}>
          <button type="button" class="button small" onClick={() => attempt(() => askWhy(item()))}>
            <Icon name="sparkle" /> Ask AI Why It Fails
          </button>
        </Show>
        <IconButton icon="play" label="Run" onClick={() => attempt(() => run([item().id]))} />
        <Show when={canDebug(item())}>
          <IconButton icon="debug-alt-small" label="Debug" onClick={() => attempt(() => debug(item()))} />
        </Show>
        <Show when={item().kind !== 'suite'}>
          <IconButton icon="go-to-file" label="Go to Test" onClick={() => goTo(props.branch)} />
        </Show>
      </header>
      <div class="test-columns">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
        <section class="test-text" aria-label="Result" tabIndex={0} data-autofocus>
          <For each={shown()?.failures}>{(failure) => <Failure failure={failure} />}</For>
          <FailuresBelow branch={props.branch} />
          <Show when={shown()?.output}>
            <h4>{item().runner === 'jest' || item().runner === 'node' ? 'Output of its file' : 'Output'}</h4>
            <pre>{shown()?.output}</pre>
          </Show>
          <Show when={shown() && !shown()?.output && props.branch.failed === 0}>
            <p class="description">
              {props.branch.state === 'not run' ? 'Run it to see its result here.' : 'No output.'}
            </p>
          </Show>
        </section>
        <Show when={compared()}>
          {(failure) => (
            <section class="test-diff" aria-label="Expected and actual">
              <p>
                <del>− Expected</del> <ins>+ Actual</ins>
              </p>
              <DiffView
                path="value.txt"
                original={failure().expected ?? ''}
                modified={failure().actual ?? ''}
                options={DIFF_OPTIONS}
              />
            </section>
          )}
        </Show>
      </div>
    </>
  );
}

function Problem(props: { problem: TestProblem }): JSX.Element {
  return (
    <>
      <header class="test-heading">
        <Icon name="warning" class="tone-warning" />
        <h3>{props.problem.message}</h3>
        <span class="description">
          {props.problem.folder === session.folder ? '' : `in ${shortPath(props.problem.folder)}`}
        </span>
        <ActionButtons actions={fixesFor(props.problem)} />
      </header>
      <pre hidden={!props.problem.output}>{props.problem.output}</pre>
    </>
  );
}

export function ResultsView(props: { visible: boolean }): JSX.Element {
  const branch = createMemo((last?: Branch) => (props.visible ? selectedBranch() : last));
  void load();
  return (
    <Switch
      fallback={
        <div class="empty-state">
          <p>Select a test in Test Explorer to see its message, values, stack and output.</p>
          <button type="button" class="button" onClick={() => runCommand('tests.show')}>
            Show Test Explorer
          </button>
        </div>
      }
    >
      <Match when={branch()}>{(shown) => <Result branch={shown()} />}</Match>
      <Match when={!isTesting() && testRun()?.problems.length}>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
        <section class="test-text test-problems" aria-label="Problems" tabIndex={0} data-autofocus>
          <For each={testRun()?.problems}>{(problem) => <Problem problem={problem} />}</For>
        </section>
      </Match>
    </Switch>
  );
}
