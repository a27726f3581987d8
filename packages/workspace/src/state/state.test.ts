import * as fs from 'node:fs';
import { scratchFolder, writeFiles } from '@codalus/testkit';
import { expect, test } from 'vitest';
import { EVENTUALLY, openTestWorkspace } from '../workspace.fixture.ts';

function setUp(files) {
  const [root, userDataDir] = [scratchFolder(files), scratchFolder()];
  const launch = (name, options) => openTestWorkspace(`${root}/${name}`, { userDataDir, ...options });
  return { root, userDataDir, launch, trustOf: async (name) => (await launch(name)).trust.current() };
}

test('trust comes from the nearest decided folder, by real path', async () => {
  const { root, launch, trustOf } = setUp({ 'app/src/': '', 'app/vendor/x/': '', 'app-old/': '' });
  fs.symlinkSync(`${root}/app-old`, `${root}/app/leads-out`);
  fs.symlinkSync(`${root}/app`, `${root}/leads-in`);
  await (await launch('app/vendor')).trust.set(false);
  await (await launch('leads-in')).trust.set(true);
  const names = ['app', 'app/src', 'app/vendor/x', 'app-old', 'app/leads-out'];
  expect(await Promise.all(names.map(trustOf))).toEqual(['trusted', 'trusted', 'restricted', 'undecided', 'undecided']);
});

test('trust for a run is not stored, and can be withdrawn', async () => {
  const { launch, trustOf } = setUp({ 'app/': '' });
  const { trust } = await launch('app', { trustForRun: true });
  expect([trust.isTrusted(), await trustOf('app')]).toEqual([true, 'undecided']);
  await trust.set(false);
  expect(trust.current()).toBe('restricted');
});

test('a decision reaches the other windows', async () => {
  const { launch } = setUp({ 'app/src/': '' });
  const [parent, child] = [await launch('app'), await launch('app/src', { watch: true })];
  const seen = [];
  child.trust.onChange((trust) => seen.push(trust));
  await parent.trust.set(true);
  await expect.poll(() => seen, EVENTUALLY).toEqual(['trusted']);
  await parent.trust.set(false);
  await expect.poll(() => seen, EVENTUALLY).toEqual(['trusted', 'restricted']);
});

test('a trust file that cannot be used grants nothing, and does not stop trust being withdrawn', async () => {
  const { root, userDataDir, launch, trustOf } = setUp({ 'app/': '' });
  writeFiles(userDataDir, { 'state/trust.json': JSON.stringify({ version: 2, data: { [`${root}/app`]: true } }) });
  expect(await trustOf('app')).toBe('undecided');
  const { trust } = await launch('app', { trustForRun: true });
  await expect(trust.set(false)).rejects.toMatchObject({ code: 'newer-version' });
  expect(trust.current()).toBe('restricted');
});

test('remembered state is kept for each folder, merged between windows, and written before closing', async () => {
  const { launch } = setUp({ 'a/': '', 'b/': '' });
  const [one, two] = [await launch('a'), await launch('a')];
  await one.remembered.set('gone', 1);
  for (let width = 0; width <= 100; width++) void one.remembered.set('width', width);
  void one.remembered.set('gone', undefined);
  void two.remembered.set('tabs', ['x']);
  await Promise.all([one.dispose(), two.dispose()]);
  expect(await (await launch('a')).remembered.read()).toEqual({ width: 100, tabs: ['x'] });
  expect(await (await launch('b')).remembered.read()).toEqual({});
});

test('recent folders come newest first, without those that are forgotten or gone', async () => {
  const { root, launch } = setUp({ 'a/': '', 'b/': '', 'c/': '' });
  const { recentFolders } = await launch('a');
  for (const name of ['a', 'b', 'gone', 'c', 'a']) await recentFolders.add(`${root}/${name}`);
  await recentFolders.forget(`${root}/c`);
  expect(await recentFolders.list()).toEqual([`${root}/a`, `${root}/b`]);
});

test('a damaged list of pauses counts as a pause, until the user resumes', async () => {
  const { userDataDir, launch } = setUp({ 'app/': '' });
  writeFiles(userDataDir, { 'settings.json': '{"ai.agent.pauseProjectCode": true}', 'state/paused.json': '{"vers' });
  const { projectCode, warnings } = await launch('app', { trustForRun: true });
  expect([projectCode.obstacle(), warnings]).toEqual(['paused', [expect.stringContaining('paused.json is damaged')]]);
  await projectCode.update(() => ({}));
  expect(projectCode.obstacle()).toBeUndefined();
});
