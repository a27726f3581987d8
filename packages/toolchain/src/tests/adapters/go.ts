import { displayPath, isInside, joinPath, parentPath, type TestFailure, type TestFrame } from '@codalus/protocol';
import { type BoundedText, createBoundedText } from '@codalus/system';
import * as z from 'zod';
import type { Adapter, Reader, Report, RunRequest, Target, TestResult } from '../adapter.ts';
import { parseJson } from '../report-file.ts';
import { scanGo } from '../scanners/go.ts';
import { distinct, literally, testedProjectOf } from '../selection.ts';

const event = z.object({
  Action: z.string(),
  Package: z.string().default(''),
  ImportPath: z.string().optional(),
  Test: z.string().optional(),
  Output: z.string().optional(),
  Elapsed: z.number().optional(),
});

const OUTPUT_CHARACTERS = 200_000;
const STATES = new Map(Object.entries({ pass: 'passed', fail: 'failed', skip: 'skipped' } as const));
const FRAMING = /^\s*(=== (RUN|PAUSE|CONT|NAME) |--- (PASS|FAIL|SKIP): )/;
/** What `t.Error` and `t.Log` print, with its further lines. */
const LOGGED = /^( +)((?:\w:)?[^\s:][^:\n]*\.go):(\d+): ?(.*(?:\n\1 {4}.*)*)/gm;
const FRAME = /^(\S.*?)(?:\([^()\n]*\))?\n\t(.+\.go):(\d+)/gm;

/** The conventions of the Go project, of testify and of examples. */
function valuesIn(message: string): Pick<TestFailure, 'expected' | 'actual'> {
  const testify = /^(?:(?!expected: ).)*expected: (.*)\n\s*actual {2}: (.*)/m.exec(message);
  if (testify) return { expected: testify[1], actual: testify[2] };
  const example = message.slice(message.search(/^got:\n/m));
  const lastLine = message.slice(message.lastIndexOf('\n') + 1);
  const [, actual, expected] =
    /^got:\n([\s\S]*)\nwant:\n([\s\S]*)/.exec(example) ??
    /(?:\bgot:?| =) (.{1,500}?)[,;]? (?:want|expected):? (.+)/.exec(lastLine) ??
    [];
  return { expected, actual };
}

function failuresIn(output: string, packageFolder: string, moduleFolder: string): TestFailure[] {
  const start = output.search(/^(panic|fatal error): /m);
  const [before, panic] = start < 0 ? [output, ''] : [output.slice(0, start), output.slice(start)];
  const failures = [...before.matchAll(LOGGED)].map(([, indent, file = '', line, text = '']): TestFailure => {
    const message = text.replaceAll(`\n${indent}    `, '\n').trim();
    const path = /^(\/|\w:)/.test(file) ? file : joinPath(packageFolder, file);
    return { message, ...valuesIn(message), frames: [{ path, line: Number(line) }] };
  });
  // A log line looks like an error. The one that compares values, or else the last, most likely is one.
  const likeliest = failures.findIndex(({ expected }) => expected !== undefined);
  failures.unshift(...failures.splice(likeliest, 1));
  if (panic) {
    const frames = [...panic.matchAll(FRAME)].map(([, name = '', path = '', line]): TestFrame => {
      // The path of a package of the standard library has no host in it.
      const isStandard = /^(created by )?(panic$|[a-z\d]+(\/[\w/]+)?\.[^/]*$)/.test(name);
      return { name, path, line: Number(line), library: isStandard && !isInside(moduleFolder, path) };
    });
    failures.unshift({ message: panic.split('\ngoroutine ', 1)[0]?.trim() ?? '', frames });
  }
  return failures;
}

function readEvents({ folder, project, files }: RunRequest, report: Report): Reader {
  const paths = new Map(
    files.flatMap(({ path, declarations }) =>
      declarations.map(({ names }) => [`${parentPath(path)}\n${names[0]}`, path]),
    ),
  );
  /** By package, the tests that have begun and not ended. The package's own output goes by the empty name. */
  const begun = new Map<string, Map<string, BoundedText>>();
  /** Packages and tests in which a test has failed. */
  const explained = new Set<string>();
  const compilerOutput = createBoundedText(OUTPUT_CHARACTERS);

  const folderOf = (name: string): string => folder + name.slice(project?.name.length);

  function tell(name: string, test: string, state: TestResult['state'], output = '', seconds?: number): void {
    const names = test.split('/');
    const home = folderOf(name);
    const path = paths.get(`${home}\n${names[0]}`) ?? files.find((file) => parentPath(file.path) === home)?.path;
    if (!path) return;
    const failures = state === 'failed' ? failuresIn(output, home, folder) : [];
    if (state === 'failed' && failures.length === 0 && !explained.has(`${name}\n${test}`)) {
      failures.push({ message: output.trim() || 'The test failed.', ...valuesIn(output.trim()), frames: [] });
    }
    if (state === 'failed') for (const at of names.keys()) explained.add(`${name}\n${names.slice(0, at).join('/')}`);
    const milliseconds = seconds === undefined ? undefined : seconds * 1000;
    report.result({ path, names, state, provisional: state === 'running', milliseconds, failures, output });
  }

  function endPackage(name: string, tests: Map<string, BoundedText>): void {
    const own = tests.get('')?.text() ?? '';
    // A timeout or `os.Exit` ends the program under its tests, the innermost of which began last.
    for (const [test, output] of [...tests].reverse()) if (test) tell(name, test, 'failed', output.text());
    if (explained.has(`${name}\n`)) return;
    const isBuild = /\[(build|setup) failed\]/.test(own);
    const message = `The tests of ${name} ${isBuild ? "don't build" : 'failed outside any test'}.`;
    report.problem(message, (isBuild ? compilerOutput.text() : '') + own);
  }

  return {
    line(text) {
      const { data } = event.safeParse(text.startsWith('{') ? parseJson(text) : undefined);
      // Before Go 1.24, the compiler's messages come as plain text.
      if (!data || data.ImportPath) compilerOutput.append(data ? (data.Output ?? '') : `${text}\n`);
      if (!data) return text;
      const { Action: action, Package: name, Test: test = '', Output: output } = data;
      const tests = begun.get(name) ?? new Map<string, BoundedText>();
      begun.set(name, tests);
      const state = STATES.get(action);
      if (action === 'run' || (!test && !tests.has(''))) tests.set(test, createBoundedText(OUTPUT_CHARACTERS));
      if (action === 'run') tell(name, test, 'running');
      else if (output !== undefined && !FRAMING.test(output)) (tests.get(test) ?? tests.get(''))?.append(output);
      else if (state && test) {
        tell(name, test, state, tests.get(test)?.text(), data.Elapsed);
        tests.delete(test);
      } else if (state === 'failed') endPackage(name, tests);
      return output === undefined || output.startsWith('=== ') ? undefined : output.replace(/\n$/, '');
    },
  };
}

function runPattern({ files }: RunRequest, targets: Target[]): string {
  const declared = new Map(files.map(({ path, declarations }) => [path, declarations]));
  const named = targets.flatMap((target): { names: string[] }[] =>
    target.names.length > 0 ? [target] : (declared.get(target.path) ?? []),
  );
  return distinct(named.map(({ names }) => names.map((name) => `^${literally(name)}$`).join('/'))).join('|');
}

export const goAdapter: Adapter = {
  runner: 'go',
  title: 'go test',
  mayHoldTests: (path) => path.endsWith('_test.go'),
  placeOf: async ({ path }, projects) => testedProjectOf(path, projects, 'go'),
  scan: scanGo,

  async steps(request) {
    const { folder, project, targets, args } = request;
    // Otherwise a helper in another package is named by its file's name alone. The option came with Go 1.21.
    const paths = Number(/^go 1\.(\d+)/.exec(project?.frameworks[0] ?? '')?.[1]) >= 21 ? ['-fullpath'] : [];
    const packages = targets?.map(({ path }) => `./${displayPath(folder, parentPath(path))}`) ?? ['./...'];
    const chosen = targets ? ['-run', runPattern(request, targets)] : [];
    return [
      {
        program: 'go',
        args: ['test', '-json', '-count=1', ...paths, ...chosen, ...distinct(packages), ...args],
        read: (report) => readEvents(request, report),
      },
    ];
  },

  launch: async (request, target) => ({
    type: 'go',
    mode: 'test',
    program: parentPath(target.path),
    cwd: parentPath(target.path),
    args: ['-test.v', '-test.run', runPattern(request, [target])],
  }),
};
