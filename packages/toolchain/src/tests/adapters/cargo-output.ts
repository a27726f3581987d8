import type { TestFailure, TestFrame } from '@codalus/protocol';
import { type BoundedText, createBoundedText } from '@codalus/system';
import type { Reader, Report, TestResult } from '../adapter.ts';

/** A test's place in the tree, from its name and the root file of the program that ran it. */
export type PlaceTest = (name: string, root: string) => Pick<TestResult, 'path' | 'names' | 'line'>;

const OUTPUT_CHARACTERS = 200_000;
const STATES: Record<string, TestResult['state']> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };
const PROGRAM = /^\s+Running (?:unittests )?(.+?\.rs) \(/;
const VERDICT = /^test (.+?)(?: - (?:should panic|compile fail|compile))? \.\.\. (ok|FAILED|ignored)\b/;
const PANIC =
  /^thread '(?:(?! panicked at ).)* panicked at (.+):(\d+):(\d+):\n([\s\S]*?)(?=^stack backtrace:|^note: |$(?![\s\S]))/gm;
const FRAME = /^ +\d+: (.+)\n +at (.+):(\d+):(\d+)$/gm;

function failureIn(output: string): TestFailure {
  const [, path, line, column, text] = [...output.matchAll(PANIC)].at(-1) ?? [];
  if (text === undefined) return { message: output.trim() || 'The test failed.', frames: [] };
  const traced = [...output.matchAll(FRAME)].map(
    ([, name, file, row, place]): TestFrame => ({ name, path: file, line: Number(row), column: Number(place) }),
  );
  const own = traced.filter((frame) => !frame.path?.startsWith('/rustc/') && !frame.name?.endsWith('{{closure}}'));
  const site = { path, line: Number(line), column: Number(column) };
  const [, actual, expected] = (text.includes('left == right') && /^ {2}left: (.*)\n right: (.*)/m.exec(text)) || [];
  const note = /^note: (panic did not contain[\s\S]*)/m.exec(output)?.[1];
  return {
    message: [text.trim(), note?.trim()].filter(Boolean).join('\n'),
    expected,
    actual,
    frames: own[0]?.line === site.line ? own : [site, ...own],
  };
}

/** Reads what Rust's test harness prints. Its JSON needs a nightly compiler. */
export function readCargoOutput(place: PlaceTest, report: Report): Reader {
  /** Cargo names each program on stderr, and the harness answers on stdout, so they are paired by their order. */
  const programs: string[] = [];
  const waiting: string[] = [];
  let program = -1;
  let tests = new Map<string, { state: TestResult['state']; output?: BoundedText }>();
  let printing: BoundedText | undefined;
  let isRunning = false;
  let namesAreComplete = false;

  function finishProgram(): void {
    for (const [name, { state, output }] of tests) {
      const text = output?.text().trim() ?? '';
      const failures = state === 'failed' ? [failureIn(text)] : [];
      const printed = text.split(/^thread '.* panicked at /m, 1)[0]?.trim();
      report.result({ ...place(name, programs[program] ?? ''), state, failures, output: printed });
    }
    tests = new Map();
    printing = undefined;
  }

  function endEarly(): void {
    if (isRunning) report.problem(`The tests of ${programs[program] ?? 'the documentation'} ended early.`);
    finishProgram();
  }

  function take(line: string): void {
    const heading = /^---- (.+) stdout ----$/.exec(line)?.[1];
    const [, name, verdict = ''] = VERDICT.exec(line) ?? [];
    const test = tests.get(heading ?? '');
    if (test) printing = test.output = createBoundedText(OUTPUT_CHARACTERS);
    else if (/^(failures|successes):$/.test(line)) printing = undefined;
    else if (printing) printing.append(`${line}\n`);
    else if (/^running \d+ tests?$/.test(line)) {
      endEarly();
      program++;
      isRunning = true;
    } else if (line.startsWith('test result: ')) {
      isRunning = false;
      finishProgram();
    } else if (name && STATES[verdict]) {
      tests.set(name, { state: STATES[verdict] });
      report.result({ ...place(name, programs[program] ?? ''), state: STATES[verdict], provisional: true });
    }
  }

  function takeWaiting(): void {
    let taken = 0;
    while (taken < waiting.length && (namesAreComplete || program < programs.length)) take(waiting[taken++] ?? '');
    waiting.splice(0, taken);
  }

  return {
    line(text, stream) {
      const root = stream === 'stderr' && PROGRAM.exec(text)?.[1];
      if (root) programs.push(root.replaceAll('\\', '/'));
      else if (stream === 'stdout') waiting.push(text);
      else if (/^\s+Doc-tests /.test(text)) namesAreComplete = true;
      else if (text.startsWith('error: could not compile')) report.problem("The tests don't build.");
      takeWaiting();
      return text;
    },
    end() {
      namesAreComplete = true;
      takeWaiting();
      endEarly();
    },
  };
}
