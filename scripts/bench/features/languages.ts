import { readFileSync, statSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import type { FileDiagnostics, HostClient } from '@codalus/protocol';
import { call, type Files, type ModelServer, scratchFolder } from '@codalus/testkit';
import type { CommandLine } from './commands.ts';
import { INDENTATION, type LanguageClient, straight, throughCodalus } from './language-clients.ts';
import { isInstalled, projectWith, repeated, shellIn, TOOLCHAINS } from './programs.ts';
import type { Subject } from './subject.ts';
import { floorsOf, type Time } from './table.ts';
import { toolTimer } from './turns.ts';
import { inWindow, until } from './window.ts';

interface Language {
  id: string;
  ending: string;
  command: string;
  probe: string;
  /** What it can't do. */
  lacks?: string[];
  /** It runs none of a project's code, so it may look at the subject too. */
  onlyReads?: boolean;
  /** With `shared`, which all the other files call. */
  files: Files;
  header: string;
  caller(name: string): string;
}

const OTHERS = 200;
const others = (text: (n: number) => string): string => repeated(OTHERS, text);

const python = (command: string, probe: string, lacks: string[]): Language => ({
  id: 'python',
  ending: '.py',
  command,
  probe,
  lacks: ['formatting', ...lacks],
  // Jedi, which is inside pylsp, imports compiled modules.
  onlyReads: command !== 'pylsp',
  files: { 'base.py': 'def shared(n):\n    return n\n' },
  header: 'from base import shared\n',
  caller: (name) => `def ${name}(n):\n    return shared(n)\n\n`,
});

const LANGUAGES: Record<string, Language> = {
  Pyright: python('pyright-langserver --stdio', 'pyright --version', ['semanticTokens/full']),
  basedpyright: python('basedpyright-langserver --stdio', 'basedpyright --version', []),
  ty: python('ty server', 'ty --version', []),
  pylsp: python('pylsp', 'pylsp --version', ['semanticTokens/full', 'workspace']),
  gopls: {
    id: 'go',
    ending: '.go',
    command: 'gopls',
    probe: 'gopls version',
    files: { 'go.mod': 'module timing\ngo 1.21\n', 'base.go': 'package timing\nfunc shared(n int) int { return n }\n' },
    header: 'package timing\n',
    caller: (name) => `func ${name}(n int) int {\n  return shared(n)\n}\n`,
  },
  clangd: {
    id: 'c',
    ending: '.c',
    command: 'clangd --log=error',
    probe: 'clangd --version',
    onlyReads: true,
    files: { 'base.h': 'int shared(int n);\nstruct Pair { char a; int b; };\n' },
    header: '#include "base.h"\n',
    caller: (name) => `int ${name}(int n) {\n    return shared(n);\n}\n`,
  },
  'rust-analyzer': {
    id: 'rust',
    ending: '.rs',
    command: 'rust-analyzer',
    probe: 'rust-analyzer --version',
    files: {
      'Cargo.toml': '[package]\nname = "timing"\nversion = "0.1.0"\nedition = "2021"\n[lib]\npath = "base.rs"\n',
      'base.rs': `pub mod large;\n${others((n) => `pub mod other${n};\n`)}pub fn shared(n: u8) -> u8 { n }\n`,
    },
    header: 'use crate::shared;\n',
    caller: (name) => `pub fn ${name}(n: u8) -> u8 {\n  shared(n)\n}\n`,
  },
};

/** The name that a text calls most, and the place of its last call. */
function mostCalled(text: string): { name: string; position: { line: number; character: number } } {
  const calls = new Map<string, number[]>();
  for (const { 0: name, index } of text.matchAll(/\b[a-z]\w{5,}(?=\()/g))
    calls.set(name, [index, ...(calls.get(name) ?? [])]);
  const [name = '', [offset] = []] = [...calls].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
  const before = text.slice(0, offset).split('\n');
  return { name, position: { line: before.length - 1, character: (before.at(-1)?.length ?? 0) + 1 } };
}

async function timeQuestions(
  time: Time,
  client: LanguageClient,
  { small, large, lacks }: { small: string; large: string; lacks: string[] },
): Promise<void> {
  const { name, position } = mostCalled(readFileSync(large, 'utf8'));
  const symbolsOf = (path: string): Promise<unknown> => client.open(path).then(() => client.ask('documentSymbol'));
  await time("start, and a small file's symbols", () => symbolsOf(small));
  await time("the large file's symbols", () => symbolsOf(large));
  await time('until it knows the project', async () => {
    for (let left = 600; !(await client.ask('hover', { position }).catch(() => null)); left--) {
      if (left === 0) throw new Error(`It knows nothing of ${name}.`);
      await pause(50);
    }
  });
  for (const method of ['hover', 'completion', 'semanticTokens/full', 'references'] as const)
    if (!lacks.includes(method)) await time(method, () => client.ask(method, { position }));
  if (!lacks.includes('workspace'))
    await time('symbols in the workspace', () => client.ask('workspace', { query: name }));
  await time('10 keys, each with its completions', async () => {
    for (let key = 0; key < 10; key++) {
      await client.type('\n');
      position.line++;
      await client.ask('completion', { position });
    }
  });
  if (!lacks.includes('rename')) await time('rename', () => client.ask('rename', { position, newName: 'common' }));
  // The server takes in the renamed files first.
  await client.ask('hover', { position }).catch(() => {});
  if (!lacks.includes('formatting')) await time('format', () => client.ask('formatting'));
}

export async function timeLanguageServers(line: CommandLine, subject: Subject): Promise<void> {
  for (const [name, language] of Object.entries(LANGUAGES)) {
    if (!isInstalled(name, language.probe)) continue;
    const { id, ending, header, caller, lacks = [] } = language;
    const files = { ...language.files, [`large${ending}`]: header + repeated(2000, (n) => caller(`large${n}`)) };
    for (let n = 0; n < OTHERS; n++) files[`other${n}${ending}`] = header + caller(`other${n}`);
    const own = scratchFolder(files);
    const inputs = [
      {
        title: '2,000 functions and 200 files',
        folder: own,
        small: `${own}/other0${ending}`,
        large: `${own}/large${ending}`,
        lacks,
      },
    ];
    const real = subject.bySize.filter((file) => file.endsWith(ending) && statSync(subject.path(file)).size < 2e6);
    const [small, large] = [real[real.length >> 1], real.at(-1)];
    if (language.onlyReads && small && large)
      inputs.push({
        title: large,
        folder: subject.folder,
        small: subject.path(small),
        large: subject.path(large),
        lacks: [...lacks, 'rename', 'formatting'],
      });
    // Of Python's servers, Codalus would take the first that is installed.
    const settings = {
      'languages.servers': id === 'python' ? { python: { command: language.command.split(' ') } } : {},
    };
    for (const { title, folder, ...input } of inputs) {
      const withFloors = await floorsOf((time) => {
        const client = straight(language.command, folder, id);
        return timeQuestions(time, client, input).finally(client.stop);
      });
      await inWindow(
        `${name}: ${title}`.slice(0, 52),
        line,
        { folder, settings, env: TOOLCHAINS },
        async (time, { host }) => {
          await timeQuestions(withFloors(time), throughCodalus(host, id), input);
          const called = folder === own ? 'common' : mostCalled(readFileSync(input.large, 'utf8')).name;
          const lookUp = call('lookup_code', { ask: 'references', path: input.large, name: called });
          const use = toolTimer(time, host, line.model);
          await use("the agent's lookup_code, for references", lookUp);
          if (id === 'c' && folder === own)
            await use('type_layout', call('type_layout', { path: 'base.h', name: 'Pair' }));
        },
      );
    }
  }
}

const SCRIPT = (n: number): string => `export function   f${n}( ) { debugger }\n`;

/** Each file has something to format, and for a linter something to report, on every line. */
const LINTERS: Record<
  string,
  { files: Files; ending: string; line(n: number): string; format?: string; lint?: string }
> = {
  prettier: { files: { '.prettierrc': '{}' }, ending: 'js', line: SCRIPT, format: 'prettier' },
  eslint: {
    files: { 'eslint.config.mjs': "export default [{ rules: { 'no-debugger': 'error' } }];" },
    ending: 'js',
    line: SCRIPT,
    lint: 'eslint',
  },
  biome: { files: { 'biome.json': '{}' }, ending: 'js', line: SCRIPT, format: 'biome format', lint: 'biome lint' },
  ruff: {
    files: { 'ruff.toml': '' },
    ending: 'py',
    line: (n) => `import   unused${n}\n`,
    format: 'ruff format --diff',
    lint: 'ruff check',
  },
};

async function timeFixes(time: Time, host: HostClient, model: ModelServer, path: string): Promise<void> {
  const range = { start: { line: 0, character: 0 }, end: { line: 1, character: 0 } };
  await time('Quick Fix, to its list', () => host.languages.actions({ path, range, invoked: true }));
  // Lines that differ from the file's, so that there is something to apply.
  model.reply(`\`\`\`\n${readFileSync(path, 'utf8').split('\n').slice(1, 21).join('\n')}\n\`\`\``);
  const fix = (): Promise<void> => host.actions.fix({ path, line: 1 });
  await time('Fix with AI', () =>
    until(
      (on) => host.review.on('changed', on),
      (review) => !review,
      fix,
    ),
  );
}

/** The floor is the tool's own command, as a whole process. */
export async function timeLinters(line: CommandLine): Promise<void> {
  for (const [name, { files, ending, line: text, format, lint }] of Object.entries(LINTERS)) {
    if (!isInstalled(name, `${name} --version`)) continue;
    const sources = { [`10.${ending}`]: repeated(10, text), [`2000.${ending}`]: repeated(2000, text) };
    const folder = projectWith(name, { ...files, ...sources });
    const run = shellIn(folder);
    await inWindow(name, line, { folder, env: TOOLCHAINS }, async (time, { host }) => {
      const client = throughCodalus(host, ending === 'js' ? 'javascript' : 'python');
      const names = Object.keys(sources);
      for (const file of names) {
        const open = (): Promise<unknown> => client.open(`${folder}/${file}`);
        const isReported = (changed: FileDiagnostics[]): boolean =>
          changed.some(
            ({ path, diagnostics }) =>
              path.endsWith(file) && diagnostics.some(({ source }) => source.toLowerCase() === name),
          );
        const reported = (): Promise<unknown> => until((on) => host.diagnostics.on('changed', on), isReported, open);
        if (lint) await time(`open ${file}, to its messages`, reported, () => run(`${lint} ${file} || true`));
        else await open();
      }
      for (const file of names) {
        const path = `${folder}/${file}`;
        if (lint) await timeFixes(time, host, line.model, path);
        const formats = (): Promise<void> => host.languages.format({ path, indentation: INDENTATION });
        if (format) await time(`format ${file}`, formats, () => run(`${format} ${file} || true`));
      }
    });
  }
}
