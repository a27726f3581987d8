import { readdirSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { mutated, runOf, seeded, textOf } from '../../testkit/src/fuzz.ts';
import { scratchFolder } from '../../testkit/src/scratch.ts';
import { writeLockFile } from './claude/lock-file.ts';
import { filesInMessage } from './subjects/exception.ts';
import { fileBehind, shownOrigin } from './subjects/frame-files.ts';
import { filesNamedIn } from './test-reports/named-files.ts';

test("any script's address is shown without its password and query, and stands for a file in the folder", () => {
  const path = runOf('a', '/', '../', './', '%2F', '%2e%2e', '%', '%E0', '\n', '@');
  const holds = fc.property(fc.constantFrom('http', 'webpack-internal'), path, path, (scheme, name, query) => {
    const origin = `${scheme}://me:SECRET@localhost/${name}?${query}SECRET`;
    expect(shownOrigin(origin)).toBe(`${scheme}://localhost/${name}`);
    expect(`${fileBehind(origin, '/app')}/`).toMatch(/^\/app(?!.*(\/\.\.\/|SECRET))\//s);
  });
  fc.assert(holds, seeded());
});

test('a file that a test names is found whatever else is in its source and its messages', async () => {
  const folder = scratchFolder({ 'data/keys.py': '' });
  const noise = textOf('import ', 'file://', '%', 'a.js');
  const naming = fc.constantFrom("join('data', 'keys.py')", 'from data import keys', 'open("./data/keys.py")');
  const holds = fc.asyncProperty(noise, naming, noise, async (before, line, messages) => {
    expect(await filesNamedIn(`${before}\n${line}\n`, messages, [folder])).toContain(`${folder}/data/keys.py`);
  });
  await fc.assert(holds, seeded(30));
});

test("a file that an exception's message names is found, whatever is said around it", async () => {
  const folder = scratchFolder({ 'data/keys.json': '' });
  const path = `${folder}/data/keys.json`;
  const noise = textOf("can't", 'Cannot parse', ': ', 'a.js', 'file://');
  const naming = fc.constantFrom(`'${path}'`, `${path}:3:1`, 'data/keys.json:', 'data/keys.json.', `(file://${path})`);
  const holds = fc.asyncProperty(noise, naming, noise, async (before, name, after) => {
    expect(await filesInMessage(`${before} ${name} ${after}`, folder)).toContain(path);
  });
  await fc.assert(holds, seeded(60));
});

test('whatever another lock file holds, ours is written, and the other goes only if a dead Codalus left it', async () => {
  const DEAD = 41;
  const probe = vi.spyOn(process, 'kill').mockImplementation((pid) => {
    if (pid === DEAD) throw Object.assign(new Error('No such process'), { code: 'ESRCH' });
  });
  onTestFinished(() => probe.mockRestore());
  const HOME = scratchFolder({ '.claude/ide/': '' });
  const left = mutated({ ideName: 'Codalus', pid: DEAD, workspaceFolders: ['/app'] });
  const holds = fc.asyncProperty(left, fc.boolean(), async (lock, isTorn) => {
    writeFileSync(`${HOME}/.claude/ide/1.lock`, JSON.stringify(lock).slice(0, isTorn ? -1 : undefined));
    await writeLockFile({ HOME }, '/app', { port: 2, token: 'a' });
    const isStale = !isTorn && lock.ideName === 'Codalus' && lock.pid === DEAD;
    expect(readdirSync(`${HOME}/.claude/ide`).sort()).toEqual(isStale ? ['2.lock'] : ['1.lock', '2.lock']);
  });
  await fc.assert(holds, seeded(40));
  expect(probe.mock.calls.filter(([, signal]) => signal !== 0)).toEqual([]);
});
