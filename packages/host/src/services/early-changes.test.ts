import { rmSync } from 'node:fs';
import { startHost, writeFiles } from '@codalus/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { workspacePart } from '../parts/workspace.ts';

test('what a window read before the folder was watched is announced when it has changed meanwhile', async () => {
  const files = { 'a.png': 'old', 'gone.png': '', 'src/b.txt': 'old', '.vscode/launch.json': '{}' };
  // The timer that would start the watching never fires.
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const { host, context, folder, dispose } = await startHost({ files, watch: true });
  onTestFinished(dispose);
  const { watcher } = await context.use(workspacePart);
  vi.useRealTimers();
  const seen = [];
  host.files.on('changed', ({ changes }) => seen.push(...changes.map(({ path }) => path.slice(folder.length + 1))));
  await Promise.all([
    host.files.readBytes({ path: `${folder}/a.png` }),
    host.files.readBytes({ path: `${folder}/gone.png` }),
    host.documents.readDisk({ path: `${folder}/src/b.txt` }),
    host.languages.indentation({ path: `${folder}/src/b.txt` }),
    host.debug.configurations(),
  ]);

  const changed = ['a.png', 'src/b.txt', '.editorconfig', '.vscode/launch.json'];
  writeFiles(folder, Object.fromEntries(changed.map((name) => [name, 'changed'])));
  rmSync(`${folder}/gone.png`);
  await watcher.ready();
  await expect.poll(() => seen, { timeout: 10_000 }).toEqual(expect.arrayContaining([...changed, 'gone.png']));
});
