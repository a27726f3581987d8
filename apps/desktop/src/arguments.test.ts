import { hostname } from 'node:os';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../packages/testkit/src/scratch.ts';
import { readArguments } from './arguments.ts';

test.skipIf(process.platform === 'win32')(
  'an address opens a file of this computer, and any other is explained',
  () => {
    const path = `${scratchFolder({ 'a b.txt': '' })}/a b.txt`;
    const { pathname } = pathToFileURL(path);
    for (const host of ['', 'localhost', hostname()])
      expect(readArguments([`file://${host}${pathname}`]).request.files).toEqual([{ path }]);
    for (const address of [`file://other.invalid${pathname}`, 'file:///a%2Fb', 'file:///%', 'file://['])
      expect(() => readArguments([address])).toThrow(`${address} is not the address of a file on this computer.`);
  },
);
