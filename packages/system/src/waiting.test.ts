import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { inRounds } from './waiting.ts';

test('work in rounds keeps its order, and fails as the first item does once its round has ended', async () => {
  const ended: number[] = [];
  async function work(turns: number): Promise<number> {
    for (let turn = 0; turn < Math.abs(turns); turn++) await nextTurn();
    ended.push(turns);
    if (turns < 0) throw new Error(`Failed after ${-turns}`);
    return turns;
  }
  expect(await inRounds([3, 2, 1], 2, work)).toEqual([3, 2, 1]);
  expect(ended.splice(0)).toEqual([2, 3, 1]);
  await expect(inRounds([-2, -1, 3, 0], 3, work)).rejects.toThrow('after 2');
  expect(ended).toEqual([-1, -2, 3]);
});
