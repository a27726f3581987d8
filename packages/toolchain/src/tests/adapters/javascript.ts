import {
  displayPath,
  foldersUpFrom,
  joinPath,
  type Project,
  parentPath,
  splitWords,
  type TestRunner,
} from '@codalus/protocol';
import { foldersAbove, holding } from '../../languages/lookup.ts';
import { type Adapter, MissingRunner, type Place, type RunRequest, type Target } from '../adapter.ts';
import { scanJavaScript } from '../scanners/javascript.ts';
import { distinct, literally, projectsAround, relativeTo } from '../selection.ts';

type JavaScriptRunner = Extract<TestRunner, 'vitest' | 'jest' | 'node'>;

const SOURCE = /(?<!\.d)\.[cm]?[jt]sx?$/;
const NAMED_AS_TEST = /\.(test|spec)\.\w+$/;
/** Jest runs all of `__tests__`, and Node all of these. Helpers live there too. */
const NEAR_TESTS = /(^|\/)(__tests__|tests?)\/|(^|\/)test(-[^/]*)?\.\w+$|[-_]test\.\w+$/;
/** As a statement, so that a sample in a string doesn't count. */
const IMPORTED =
  /(?:^|; ?)(?:import\b|\}|const |let |var )[^'"`\n]{0,500}(?<=from ?|import ?|(?:require|import)\()['"](vitest|@jest\/globals|node:test|@playwright\/test|bun:test|ava)['"]/m;
const RUNNER_BY_MODULE: Record<string, JavaScriptRunner> = {
  vitest: 'vitest',
  '@jest/globals': 'jest',
  'node:test': 'node',
};
const IN_SCRIPT: Record<JavaScriptRunner, RegExp> = { vitest: /\bvitest\b/, jest: /\bjest\b/, node: / --test\b/ };
const ENDINGS = ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts', 'json'];

function uses({ testFrameworks, scripts }: Project, runner: JavaScriptRunner): boolean {
  const framework = runner === 'node' ? 'node:test' : runner;
  return testFrameworks.includes(framework) || scripts.some(({ detail }) => IN_SCRIPT[runner].test(detail));
}

/** A file's import decides. One that relies on globals goes to the nearest project that has a runner with globals. */
function runnerOf(path: string, text: string, around: Project[]): JavaScriptRunner | undefined {
  const imported = IMPORTED.exec(text)?.[1];
  if (imported) return RUNNER_BY_MODULE[imported];
  const project = around.find((each) => each.testFrameworks.length > 0 || uses(each, 'vitest') || uses(each, 'jest'));
  if (!project) return undefined;
  const name = displayPath(parentPath(project.file), path);
  const drivesBrowser = project.testFrameworks.some((each) => /playwright|cypress/.test(each));
  if (drivesBrowser && /(^|\/)(e2e|cypress|playwright)\//.test(name)) return undefined;
  if (uses(project, 'vitest') && NAMED_AS_TEST.test(name)) return 'vitest';
  return uses(project, 'jest') && (NAMED_AS_TEST.test(name) || name.includes('__tests__/')) ? 'jest' : undefined;
}

/** How the three JavaScript runners find their tests. */
export function discoveryFor(runner: JavaScriptRunner): Pick<Adapter, 'mayHoldTests' | 'placeOf' | 'scan'> {
  const configurations = ENDINGS.map((ending) => `${runner}.config.${ending}`);
  return {
    mayHoldTests: (path) => SOURCE.test(path) && (NAMED_AS_TEST.test(path) || NEAR_TESTS.test(path)),
    async placeOf({ path, text }, projects, root): Promise<Place | undefined> {
      const around = projectsAround(path, projects, 'javascript');
      if (runnerOf(path, text, around) !== runner) return undefined;
      const project = around.find((each) => uses(each, runner)) ?? around[0];
      const folder = project ? parentPath(project.file) : root;
      const [configured] = runner === 'node' ? [] : await holding(foldersAbove(path, folder), configurations);
      return { project, folder: configured ?? folder };
    },
    scan(text, path) {
      const declarations = scanJavaScript(text);
      const isRunAnyway = NAMED_AS_TEST.test(path) || /^[^\S\r\n]*(test|it|describe)\b/m.test(text);
      return declarations.length > 0 || isRunAnyway ? declarations : undefined;
    },
  };
}

/** The script that starts an installed runner. */
export async function installedScript({ folder, project }: Place, title: string, script: string): Promise<string> {
  const path = `node_modules/${script}`;
  const [home] = await holding(foldersUpFrom(folder), [path]);
  if (home) return joinPath(home, path);
  const name = title.toLowerCase();
  const program = project?.tool ?? 'npm';
  const add = [program === 'npm' ? 'install' : 'add', '-D', name];
  throw new MissingRunner(title, { program, args: project?.testFrameworks.includes(name) ? ['install'] : add });
}

export interface ScriptOptions {
  env: Record<string, string>;
  /** For Node itself. */
  node: string[];
  runner: string[];
}

const NODE_OPTION =
  /^(?:(--import|--require|-r|--loader|--experimental-loader|--conditions|--env-file(?:-if-exists)?)(=.*)?|--(?:no-)?experimental-(?!test-coverage).*|--enable-source-maps|--expose-gc|--no-warnings)$/;
const RUNNER_OPTION =
  /^(?:(--config|-c|--root|--rootDir|--dir|--env|--environment)(=.*)?|--globals|--dom|--runInBand)$/;

function optionsAmong(words: string[], option: RegExp): string[] {
  return words.flatMap((word, at) => {
    const match = option.exec(word);
    return !match ? [] : match[1] && !match[2] ? words.slice(at, at + 2) : [word];
  });
}

/**
 * Fills in `$NAME`, `${NAME}` and `${NAME:-default}`. A variable gets only its own earlier value, as in `PATH=bin:$PATH`:
 * under another name, a secret would get past the sandbox.
 */
function filledIn(value: string, name: string, earlier: string | undefined): string {
  const fill = (_: string, bare?: string, braced?: string, otherwise = ''): string =>
    ((bare ?? braced) === name && earlier) || otherwise;
  return value.replace(/\$(?:(\w+)|\{(\w+)(?::?-([^{}]*))?\})/g, fill).trim();
}

/** What the project's `test` script sets up that its tests need, such as a loader or a configuration file. */
export function scriptOptions({ folder, project, environment }: RunRequest, runner: JavaScriptRunner): ScriptOptions {
  const scripts = project && parentPath(project.file) === folder ? project.scripts : [];
  const line = ['test', 'test:unit']
    .flatMap((wanted) => scripts.find(({ name }) => name === wanted)?.detail.split(/&&|\|\||;/) ?? [])
    .find((command) => IN_SCRIPT[runner].test(command));
  const words = splitWords(line ?? '');
  const variables = words.flatMap((word) => {
    const [, name, value = ''] = /^([A-Z_][A-Z\d_]*)=(.*)/.exec(word) ?? [];
    return name ? [[name, filledIn(value, name, environment[name])]] : [];
  });
  const start = runner === 'node' ? words.length : words.findIndex((word) => IN_SCRIPT[runner].test(word));
  const node = optionsAmong(words.slice(0, start), NODE_OPTION);
  return {
    env: Object.fromEntries(variables),
    node: words.includes('tsx') && !node.includes('tsx') ? ['--import', 'tsx', ...node] : node,
    runner: optionsAmong(words.slice(start), RUNNER_OPTION),
  };
}

export interface Batch {
  /** Empty for all. */
  files: string[];
  /** Empty when the files run whole. */
  named: Target[];
}

/** A name pattern holds for every file of a command, so whole files get a command of their own. */
export function batchesOf({ folder, targets }: Pick<RunRequest, 'folder' | 'targets'>): Batch[] {
  if (!targets) return [{ files: [], named: [] }];
  const filesOf = (some: Target[]): string[] => distinct(some.map(({ path }) => relativeTo(folder, path)));
  const named = targets.filter(({ names }) => names.length > 0);
  return [
    { files: filesOf(targets.filter(({ names }) => names.length === 0)), named: [] },
    { files: filesOf(named), named },
  ].filter(({ files }) => files.length > 0);
}

/** Vitest and Jest match a pattern against a test's titles, joined. */
export function namePattern(named: Target[]): string[] {
  const patterns = named.map(({ names, group }) => names.map(literally).join(' (?:> )?') + (group ? ' ' : '$'));
  return named.length > 0 ? [`--testNamePattern=^ ?(?:${distinct(patterns).join('|')})`] : [];
}
