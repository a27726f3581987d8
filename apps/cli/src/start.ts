// Bundled by itself, since it must run before any other file of the bundle is compiled.
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { defaultUserDataDir } from '@codalus/system';
import { openBundle } from './code-cache.ts';
import type * as Main from './main.ts';
import { sharedOptions } from './options.ts';

const given = parseArgs({ options: sharedOptions, strict: false }).values['user-data-dir'];
const bundle = openBundle(
  dirname(fileURLToPath(import.meta.url)),
  typeof given === 'string' ? given : defaultUserDataDir(),
);

void (bundle.load('main.cjs') as typeof Main).main().then(async (status) => {
  await bundle.save();
  process.exit(status);
});
