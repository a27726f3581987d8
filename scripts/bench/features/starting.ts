import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { defaultUserDataDir } from '@codalus/system';
import { scratchFolder, writeFiles } from '@codalus/testkit';
import type { CommandLine } from './commands.ts';
import { throughCodalus } from './language-clients.ts';
import { controlsOf, inPage } from './page.ts';
import type { Subject } from './subject.ts';
import { startTable } from './table.ts';
import { openWindow, userDataFor } from './window.ts';

const SETTINGS = {
  'editor.fontSize': 15,
  'editor.tabSize': 3,
  'editor.wordWrap': 'on',
  'editor.rulers': [100],
  'editor.fontLigatures': true,
  'editor.cursorStyle': 'block',
  'editor.formatOnSave': true,
  'files.autoSave': 'onFocusChange',
  'workbench.colorTheme': 'Dark Modern',
  'terminal.integrated.scrollback': 5000,
};

const keyed = (count: number, key: string, value: (n: number) => unknown): object =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${key}${n}`, value(n)]));

/** The second import meets the snippet files of the first, and so has to merge. */
export async function timeImport({ model, program }: CommandLine): Promise<void> {
  const window = await openWindow({ folder: scratchFolder({ 'a.txt': '' }) }, userDataFor(model), program);
  const profile = `${dirname(defaultUserDataDir(process.platform, {}, window.home))}/Code/User`;
  await inPage('The page: importing from VS Code', window.url, async (time, page) => {
    const { pick, shown } = controlsOf(time, page);
    for (const count of [2, 1000]) {
      const snippets = keyed(count, 'Snippet ', (n) => ({ prefix: `s${n}`, body: ['one $1', 'two $0'] }));
      const keys = Array.from({ length: count }, (_, n) => ({
        key: `ctrl+f${1 + (n % 12)} alt+${n % 10}`,
        command: ['editor.action.commentLine', `extension.command${n}`][n % 2],
      }));
      writeFiles(profile, {
        'settings.json': JSON.stringify({ ...SETTINGS, ...keyed(count, 'extension.option', Boolean) }, null, 2),
        'keybindings.json': JSON.stringify(keys, null, 2),
        'snippets/python.json': JSON.stringify(snippets, null, 2),
        [`snippets/${count}.code-snippets`]: JSON.stringify(snippets, null, 2),
      });
      const files = `${count === 2 ? 2 : 3} snippet files`;
      await pick(
        'ControlOrMeta+Shift+P',
        'Import from VS Code',
        `${count} settings, keys and snippets, to the question`,
        () => shown('dialog[open]', `${files} from`),
      );
      await time('import them', () => page.keyboard.press('Enter').then(() => shown('body', `${files}.`)));
    }
    await time("a language's snippets", () => window.host.options.snippets({ language: 'python' }));
  }).finally(window.stop);
}

/** The floor is the start before the crash, which opens the same files. */
export async function timeRecovery({ model, program }: CommandLine, { path, small, large }: Subject): Promise<void> {
  const time = startTable('Recovery after kill -9');
  const textOf = (name: string): string => readFileSync(path(name), 'utf8');
  for (const [name, count, text] of [
    ['a small file', 1, textOf(small)],
    ['200 small files', 200, textOf(small)],
    ['a file of 20 MB', 1, ''.padEnd(2e7, textOf(large))],
  ] as const) {
    const names = Array.from({ length: count }, (_, n) => `${n}.txt`);
    const [folder, userDataDir] = [
      scratchFolder(Object.fromEntries(names.map((each) => [each, text]))),
      userDataFor(model),
    ];
    const began = performance.now();
    let window = await openWindow({ folder }, userDataDir, program);
    try {
      await window.host.window.start();
      const clients = names.map(() => throughCodalus(window.host, 'plaintext'));
      for (const [index, client] of clients.entries()) await client.open(`${folder}/${names[index]}`);
      const floor = performance.now() - began;
      await time(`${name}: from a key to its backup`, async () => {
        for (const client of clients) await client.type('Unsaved');
        for (let left = 500; backupsIn(userDataDir) < count; left--) {
          if (left === 0) throw new Error('There is no backup.');
          await pause(20);
        }
      });
      await window.stop('SIGKILL');
      async function recover(): Promise<void> {
        window = await openWindow({ folder }, userDataDir, program);
        const { unsaved } = await window.host.window.start();
        const opened = await Promise.all(unsaved.map((each) => window.host.documents.open({ path: each })));
        if (opened.filter((each) => each.kind === 'text' && each.text === `Unsaved${text}`).length !== count)
          throw new Error('Text is lost.');
      }
      await time('  start again, to its text', recover, floor);
    } finally {
      await window.stop();
    }
  }
}

function backupsIn(folder: string): number {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => /backups.*\.jsonl$/.test(name))
    .length;
}
