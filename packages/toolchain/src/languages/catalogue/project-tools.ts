import { joinPath } from '@codalus/protocol';
import { type Invocation, nodeScript, workerProgram } from '@codalus/system';
import { parse as parseJson } from 'jsonc-parser';
import { holding, textAt } from '../lookup.ts';
import type { ServerDefinition, Surroundings } from './definition.ts';
import { SCRIPT_LANGUAGES } from './language-ids.ts';
import { INSTALLED } from './language-servers.ts';

const SCRIPT_ENDINGS = ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'];
const DATA_ENDINGS = ['json', 'yaml', 'yml'];

const named = (stem: string, endings: string[]): string[] => endings.map((ending) => `${stem}.${ending}`);

/** The folders that configure a tool, the nearest first: in a file of its own, or in a part of a shared one. */
async function configuring(
  { folders }: Surroundings,
  names: string[],
  shared: string,
  mentions: (text: string) => boolean,
): Promise<string[]> {
  const withOwn = await holding(folders, names);
  const texts = await Promise.all(folders.map((folder) => textAt(joinPath(folder, shared))));
  return folders.filter((folder, index) => withOwn.includes(folder) || mentions(texts[index] ?? ''));
}

/** The folder of the project's own copy of an npm package. */
async function installedPackage({ folders }: Surroundings, name: string): Promise<string | undefined> {
  const [holder] = await holding(folders, [`node_modules/${name}/package.json`]);
  return holder && joinPath(holder, `node_modules/${name}`);
}

/** ESLint and Prettier ship no server, so a program of ours speaks for the project's copy. */
async function standIn(surroundings: Surroundings, tool: 'eslint' | 'prettier'): Promise<Invocation | undefined> {
  const folder = await installedPackage(surroundings, tool);
  if (!folder) return undefined;
  return workerProgram(new URL('../tools/project-tool.worker.ts', import.meta.url), [tool, folder]);
}

const changesTo = (pattern: RegExp): RegExp => new RegExp(`${INSTALLED.source}|${pattern.source}`);

const prettier: ServerDefinition = {
  id: 'prettier',
  name: 'Prettier',
  role: 'formatter',
  languages: [
    ...SCRIPT_LANGUAGES,
    'json',
    'jsonc',
    'css',
    'scss',
    'less',
    'html',
    'markdown',
    'mdx',
    'yaml',
    'graphql',
  ],
  extensions: ['.vue'],
  restartOn: changesTo(/\/(\.prettierrc|prettier\.config)[^/]*$/),
  async root(surroundings) {
    const own = named('.prettierrc', [...DATA_ENDINGS, 'json5', 'toml', ...SCRIPT_ENDINGS]);
    const names = ['.prettierrc', '.prettierignore', ...own, ...named('prettier.config', SCRIPT_ENDINGS)];
    return (await configuring(surroundings, names, 'package.json', (text) => parseJson(text)?.prettier)).at(-1);
  },
  locate: (surroundings) => standIn(surroundings, 'prettier'),
};

const eslint: ServerDefinition = {
  id: 'eslint',
  name: 'ESLint',
  role: 'linter',
  lintsOnly: true,
  languages: SCRIPT_LANGUAGES,
  extensions: ['.vue', '.svelte'],
  restartOn: changesTo(/\/(\.eslintrc|\.eslintignore|eslint\.config)[^/]*$/),
  async root(surroundings) {
    const legacy = ['.eslintrc', ...named('.eslintrc', [...DATA_ENDINGS, 'js', 'cjs'])];
    const names = [...named('eslint.config', SCRIPT_ENDINGS), ...legacy];
    return (await configuring(surroundings, names, 'package.json', (text) => parseJson(text)?.eslintConfig))[0];
  },
  locate: (surroundings) => standIn(surroundings, 'eslint'),
};

const biome: ServerDefinition = {
  id: 'biome',
  name: 'Biome',
  role: 'linter',
  languages: [...SCRIPT_LANGUAGES, 'json', 'jsonc', 'css', 'graphql'],
  root: async ({ folders }) =>
    (await holding(folders, ['biome.json', 'biome.jsonc', '.biome.json', '.biome.jsonc'])).at(-1),
  async locate(surroundings) {
    const folder = await installedPackage(surroundings, '@biomejs/biome');
    return folder ? nodeScript(joinPath(folder, 'bin/biome'), ['lsp-proxy']) : undefined;
  },
};

const ruff: ServerDefinition = {
  id: 'ruff',
  name: 'Ruff',
  role: 'linter',
  languages: ['python'],
  async root(surroundings) {
    const hasTable = (text: string): boolean => /^[^\S\r\n]*\[tool\.ruff[\].]/m.test(text);
    return (await configuring(surroundings, ['ruff.toml', '.ruff.toml'], 'pyproject.toml', hasTable)).at(-1);
  },
  locate: async ({ firstInstalled, python }) => firstInstalled([['ruff', 'server']], (await python()).env),
};

/** Where several can format a file, the first does. */
export const PROJECT_TOOLS = [prettier, biome, eslint, ruff];
