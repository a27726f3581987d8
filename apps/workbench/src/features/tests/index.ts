import type { Feature } from '../../core/feature.ts';
import { host } from '../../core/host.ts';
import { showView, toggleView } from '../../core/layout.ts';
import { lazyCommands } from '../../core/lazy-commands.ts';
import { hasFolder, session } from '../../core/session.ts';
import { everTrue, whileNeeded } from '../../core/when-loaded.ts';
import { activeReplica } from '../../editors/active.ts';
import type { monaco } from '../../editors/monaco.ts';
import { modelIn } from '../../editors/shown.ts';
import { isAiOn } from '../ai/status.ts';
import { showOutput } from '../output/channel.ts';
import { EXPLORER, isTesting, RESULTS, setTestRun, testRun } from './run-state.ts';
import { TestStatus } from './TestStatus.tsx';

const NAMED_AS_TEST = /([._-](test|spec)\.\w+|\/test_[^/]*\.py|\/(__tests__|tests?)\/.*\.[cm]?[jt]sx?|Tests?\.cs)$/;
const TEST_ATTRIBUTE = String.raw`^\s*#?\[(\w+::)*(test|rstest|Fact|Theory|Test)`;

/** A guess that costs nothing, so that tests are looked for only once a file with some is open. */
function seemsToHoldTests(model: monaco.editor.ITextModel | null | undefined): boolean {
  if (!model || session.folder === undefined) return false;
  const { path } = model.uri;
  if (NAMED_AS_TEST.test(path)) return true;
  return (
    /\.(rs|cs)$/.test(path) &&
    !!model.findNextMatch(TEST_ATTRIBUTE, { lineNumber: 1, column: 1 }, true, true, null, false)
  );
}

const command = lazyCommands(() => import('./actions.ts'), {
  prefix: 'tests',
  menu: 'Test',
  category: 'Test',
  enabled: hasFolder,
});

const inTestFile = { enabled: (): boolean => seemsToHoldTests(activeReplica()?.model) };

export const testsFeature: Feature = {
  views: [
    {
      id: EXPLORER,
      title: 'Test Explorer',
      icon: 'beaker',
      dock: 'side',
      order: 40,
      badge: () => testRun()?.failed,
      load: async () => (await import('./ExplorerView.tsx')).ExplorerView,
    },
    {
      id: RESULTS,
      title: 'Test Results',
      icon: 'beaker',
      dock: 'panel',
      order: 35,
      load: async () => (await import('./ResultsView.tsx')).ResultsView,
    },
  ],
  statusItems: [{ side: 'left', order: 50, component: TestStatus }],
  start: () => void host.tests.on('runChanged', setTestRun),

  attachEditor(editor) {
    const model = modelIn(editor);
    whileNeeded(
      everTrue(() => seemsToHoldTests(model())),
      () => import('./gutter.ts'),
      ({ attach }) => attach(editor),
    );
  },

  commands: [
    command('runAll', 'Run All Tests', 110, ({ runAll }) => runAll(), { keys: ['Mod+; A'], category: undefined }),
    command('runFile', 'Run Tests in Current File', 120, ({ runUnder }) => runUnder(activeReplica()?.path), {
      ...inTestFile,
      keys: ['Mod+; F'],
    }),
    command('runAtCaret', 'Run Test at Cursor', 130, ({ atCaret }) => atCaret('run'), {
      ...inTestFile,
      keys: ['Mod+; C'],
    }),
    command('runFailed', 'Run Failed Tests', 140, ({ runFailed }) => runFailed(), { keys: ['Mod+; E'] }),
    command('runLast', 'Repeat Last Test Run', 150, ({ runLast }) => runLast(), { keys: ['Mod+; L'] }),
    command('runUnder', 'Run Tests', 0, ({ runUnder }, target) => runUnder(target?.path), {
      when: (target) => target?.kind === 'folder' || NAMED_AS_TEST.test(target?.path ?? ''),
      menus: [{ menu: 'explorer', order: 240 }],
    }),
    command('debugAtCaret', 'Debug Test at Cursor', 210, ({ atCaret }) => atCaret('debug'), {
      ...inTestFile,
      keys: ['Mod+; Mod+C'],
    }),
    command('profileAtCaret', 'Profile Test at Cursor', 220, ({ atCaret }) => atCaret('profile'), inTestFile),
    command('cancel', 'Cancel Test Run', 310, () => host.tests.cancel(), { enabled: isTesting, keys: ['Mod+; Mod+X'] }),
    command('refresh', 'Refresh Tests', 320, ({ refresh }) => refresh()),
    {
      id: 'tests.show',
      title: 'Test Explorer',
      category: 'View',
      menus: [
        { menu: 'Test', order: 410 },
        { menu: 'View', order: 240 },
      ],
      run: () => showView(EXPLORER),
    },
    {
      id: 'tests.showResults',
      title: 'Test Results',
      category: 'View',
      menus: [{ menu: 'Test', order: 420 }],
      run: () => toggleView(RESULTS),
    },
    command('showOutput', 'Show Test Output', 430, () => showOutput('Tests'), { keys: ['Mod+; Mod+O'] }),
    command('askAi', 'Ask AI Why It Fails', 0, ({ askAboutCurrent }) => askAboutCurrent(), {
      category: 'AI',
      when: isAiOn,
      menus: [{ menu: 'Tools/AI', order: 410 }],
    }),
  ],
};
