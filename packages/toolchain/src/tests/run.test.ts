import { scratchFolder } from '@codalus/testkit';
import { expect, test } from 'vitest';
import { startRun } from './run.ts';
import { createTestTree } from './tree.ts';

test('a cancelled run keeps the failures from before, and counts none that its runner reports afterwards', async () => {
  const root = scratchFolder({ 'a.test.js': '' });
  const path = `${root}/a.test.js`;
  const suite = { folder: root, adapter: { runner: 'node', title: 'Node' } };
  const tree = createTestTree(root, () => {});
  const declarations = ['broken', 'quick', 'slow'].map((name) => ({ names: [name], line: 1, group: false }));
  tree.declare(path, { path, suite, declarations });
  const step = {
    read: (report) => ({
      line(text) {
        const [name, state] = text.split(' ');
        report.result({ path, names: [name], state });
      },
    }),
  };
  const scratch = `${scratchFolder()}/run`;
  const planned = { suite, step, command: { program: 'runner' }, scratch: `${scratch}/0` };
  const stop = new AbortController();
  const { finished, state, failed } = startRun({
    plan: { chosen: tree.suites(), steps: [planned], problems: [], scratch },
    tree,
    root,
    signal: stop.signal,
    onText() {},
    async run(_command, { onOutput }) {
      onOutput('broken failed\nslow running\n', 'stdout');
      stop.abort();
      onOutput('quick passed\nslow failed\n', 'stdout');
      return { code: 1, stopped: true };
    },
  });
  await finished;
  expect(state()).toMatchObject({ outcome: 'cancelled', passed: 1, failed: 1, problems: [] });
  expect(failed().map(({ names }) => names)).toEqual([['broken']]);
  expect([...tree.get(path).children].map(({ item }) => item.state)).toEqual(['failed', 'passed', undefined]);
});
