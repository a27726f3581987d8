import { emptyConversation } from '@codalus/protocol';
import { expect, test } from 'vitest';
import { loggedChanges } from './logged-changes.ts';

const diff = (path, added) => ({ type: 'diff', path, added, removed: 1, patch: '' });
const step = (kind, path, details = [], status = 'completed') => ({ kind, status, locations: [{ path }], details });
const turn = (time, ...steps) => ({ time, sections: steps.map((each) => ({ kind: 'step', step: each })) });

test("a turn's edits add up by file, with its subagents' and without those that failed or were refused", () => {
  const state = {
    ...emptyConversation('id'),
    turns: [
      turn(
        10,
        step('read', '/read'),
        step('edit', '/a', [diff('/a', 2)]),
        step('edit', '/a', [diff('/a', 3)]),
        step('edit', '/refused', [diff('/refused', 1)], 'rejected'),
        step('edit', '/failed', [], 'failed'),
        step('delete', '/gone'),
        step('edit', '/patched-away', [{ ...diff('/patched-away', 0), action: 'delete' }]),
        step('edit', '/new', [{ ...diff('/new', 1), action: 'create' }]),
        step('edit', '/new', [diff('/new', 1)]),
        step('think', '/none', [{ type: 'steps', steps: [step('edit', '/theirs')] }]),
      ),
      turn(20, step('execute', '/none'), step('move', '/moved')),
    ],
    subagents: [{ turns: [turn(15, step('edit', '/theirs', [diff('/theirs', 7)]))] }],
  };
  expect(loggedChanges(state, 0)).toMatchObject({
    ranCommands: false,
    files: [
      { path: '/a', lines: { added: 5, removed: 2 }, diffs: [{ added: 2 }, { added: 3 }] },
      { path: '/gone', action: 'delete', lines: undefined },
      { path: '/patched-away', action: 'delete' },
      { path: '/new', action: 'create' },
      { path: '/theirs', lines: { added: 7, removed: 1 } },
    ],
  });
  expect(loggedChanges(state, 1)).toMatchObject({ ranCommands: true, files: [{ path: '/moved', remark: 'moved' }] });
});
