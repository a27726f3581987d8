import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cleanEnvironment, isRunning, scratchFolder } from '@codalus/testkit';
import { describe, expect, onTestFinished, test } from 'vitest';
import { withChanges, withoutInternals } from './environment.ts';
import { findProgram } from './find-program.ts';
import { createProcesses } from './processes.ts';

test("what `npm start` added goes, and the user's own npm settings stay", () => {
  const own = { npm_config_registry: 'https://registry.example', PATH: '/usr/bin' };
  const added = { npm_lifecycle_event: 'start', npm_package_name: 'codalus', npm_config_prefix: '/usr' };
  const PATH = ['/codalus/node_modules/.bin', '/npm/node-gyp-bin', '/usr/bin'].join(delimiter);
  expect(withoutInternals({ ...own, ...added, PATH })).toEqual(own);
  expect(withoutInternals({ PATH, npm_config_prefix: '/mine' })).toEqual({ PATH, npm_config_prefix: '/mine' });
});

test("what an AppImage's launcher added goes", () => {
  const APPDIR = '/tmp/.mount_Codalus';
  const added = { APPDIR, APPIMAGE: '/a/Codalus.AppImage', ARGV0: 'Codalus.AppImage', OWD: '/a' };
  const lists = { PATH: `${APPDIR}:${APPDIR}/usr/sbin:/usr/bin`, LD_LIBRARY_PATH: `${APPDIR}/usr/lib` };
  expect(withoutInternals({ ...added, ...lists })).toEqual({ PATH: '/usr/bin' });
  expect(withoutInternals({ APPDIR, ...lists })).toEqual({ APPDIR, ...lists });
});

test('on Windows a variable is replaced however it is spelled', () => {
  const inherited = withChanges({}, { Path: 'C:\\old', Temp: 'C:\\temp' }, 'win32');
  expect(withChanges(inherited, { path: 'C:\\new', TEMP: null }, 'win32')).toEqual({ PATH: 'C:\\new' });
});

test('on Windows a program is found by its ending, in the order of PATHEXT', async () => {
  const names = ['npx', 'npx.cmd', 'tool.cmd', 'tool.exe', 'python3.12.exe', 'folder.exe/'];
  const folder = scratchFolder(Object.fromEntries(names.map((name) => [name, ''])));
  for (const name of names) chmodSync(join(folder, name), 0o755);
  const find = (name) => findProgram(name, { PATH: `"${folder}"`, PATHEXT: '.EXE;.CMD' }, undefined, 'win32');
  expect(await Promise.all(['npx', 'tool', 'tool.cmd', 'python3.12', 'folder'].map(find))).toEqual([
    ...['npx.cmd', 'tool.exe', 'tool.cmd', 'python3.12.exe'].map((name) => join(folder, name)),
    undefined,
  ]);
});

describe.skipIf(process.platform === 'win32')("the login shell's environment", () => {
  function setUp(profile, extra = {}, loginTimeoutMilliseconds = undefined) {
    const HOME = scratchFolder({ '.bash_profile': profile, 'tools/mine': '#!/bin/sh\necho "$NOTE"' });
    chmodSync(`${HOME}/tools/mine`, 0o755);
    const warnings = [];
    const inherited = cleanEnvironment({ HOME, SHELL: '/bin/bash', ...extra });
    const processes = createProcesses({ inherited, loginTimeoutMilliseconds, warn: (text) => warnings.push(text) });
    onTestFinished(processes.dispose);
    return { processes, warnings, HOME, inherited };
  }

  test('is read once, on first use, from a profile that chats and asks', async () => {
    const { processes, HOME } = setUp(`echo read >> ~/count; printf 'Welcome A=B'; read answer
      export PATH="$HOME/tools:$PATH" NOTE="two\nlines = one"; trap "echo bye" EXIT`);
    expect(existsSync(`${HOME}/count`)).toBe(false);
    const [found, result] = await Promise.all([processes.find('mine'), processes.run({ program: 'mine', cwd: HOME })]);
    expect([found, result.stdout]).toEqual([`${HOME}/tools/mine`, 'two\nlines = one\n']);
    expect(readFileSync(`${HOME}/count`, 'utf8')).toBe('read\n');
    expect(Object.keys(await processes.environment()).filter((name) => /Welcome|^SHLVL$|^ZSH_/.test(name))).toEqual([]);
  });

  test('keeps the inherited folders when the profile replaces PATH', async () => {
    const { processes } = setUp('export PATH=/usr/bin:/bin', { PATH: '/opt/inherited:/bin' });
    expect((await processes.environment()).PATH).toBe('/usr/bin:/bin:/opt/inherited');
  });

  test('is not read when Codalus was started from a terminal', async () => {
    const { processes, HOME, inherited } = setUp('touch ~/read', { TERM: 'xterm-256color' });
    expect(await processes.environment()).toEqual(inherited);
    expect(existsSync(`${HOME}/read`)).toBe(false);
  });

  test('is given up on, with a warning, when the profile never ends', async () => {
    const { processes, warnings, inherited } = setUp('trap "exit" TERM; while :; do sleep 1; done', {}, 100);
    expect(await processes.environment()).toEqual(inherited);
    expect(warnings).toEqual([expect.stringMatching(/\/bin\/bash.*took too long/)]);
  });

  test('does not wait for a daemon that the profile starts', async () => {
    const { processes } = setUp('sleep 600 & export DAEMON=$!');
    const daemon = Number((await processes.environment()).DAEMON);
    expect(isRunning(daemon)).toBe(true);
    await processes.dispose();
    expect(isRunning(daemon)).toBe(false);
  });

  test('falls back on the inherited one when the shell is missing', async () => {
    const { processes, warnings, inherited } = setUp('', { SHELL: '/no/such/shell' });
    expect([await processes.environment(), warnings.length]).toEqual([inherited, 1]);
  });
});
