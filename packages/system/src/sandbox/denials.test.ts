import { scratchFolder } from '@codalus/testkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { denialsIn } from './denials.ts';

test.skipIf(process.platform === 'win32')(
  'whatever a command prints, no secret or home folder is offered',
  async () => {
    const home = scratchFolder({ 'app/': '', 'data/a': '', '.ssh/key': '' });
    const root = `${home}/app`;
    const context = {
      mounts: [],
      root,
      cwd: root,
      hidden: [],
      home,
      secrets: [`${home}/.ssh`],
      allowedPorts: undefined,
    };
    const path = fc.array(fc.constantFrom('/data', '/.ssh', '/key', '/app', '/.', '/', '\0', '/data/..'), {
      maxLength: 3,
    });
    const around = fc.constantFrom('', ' ', "'", '"', '(', '\n');
    const cause = fc.constantFrom('No such file or directory', 'Read-only file system', 'EACCES');
    const offered = new Set();
    const holds = fc.asyncProperty(path, around, cause, async (parts, mark, words) => {
      const line = `cat: ${mark}${home}${parts.join('')}${mark}: ${words}`;
      for (const { target } of await denialsIn(line, context)) offered.add(target);
    });
    await fc.assert(holds, { seed: 1, numRuns: 400 });
    expect([...offered]).toEqual([`${home}/data`]);
  },
);
