// These run inside the project's own runner, on its Node, so they are plain JavaScript in a string.

const SHARED = String.raw`
import { appendFileSync } from 'node:fs';
import { inspect } from 'node:util';

const report = process.env.CODALUS_TEST_REPORT;
const send = (line) => appendFileSync(report, JSON.stringify(line) + '\n');
const show = (value) =>
  typeof value === 'string'
    ? value
    : inspect(value, { depth: 20, sorted: true, compact: false, maxArrayLength: 2000, maxStringLength: null });
const valuesOf = (source) => {
  if (!source || typeof source !== 'object' || !('expected' in source && 'actual' in source)) return {};
  const quoted = (value) => (typeof source.expected === typeof source.actual ? show(value) : inspect(value));
  const format = (value) => (typeof value === 'string' ? quoted(value) : show(value));
  return { expected: format(source.expected), actual: format(source.actual) };
};
const titled = (error) => [error.name, error.message].filter(Boolean).join(': ');
`;

export const VITEST_REPORTER = `${SHARED}
const STATES = { pass: 'passed', fail: 'failed' };

const failuresOf = (errors = []) =>
  errors.map((error) => ({
    message: titled(error) + (error.cause?.message ? '\\nCaused by ' + titled(error.cause) : ''),
    ...valuesOf(error),
    frames: error.stacks?.map(({ method, file, line, column }) => ({ name: method, path: file, line, column })),
    stack: error.stack,
  }));

function placeOf(task) {
  const names = [];
  for (let each = task; each && !each.filepath; each = each.suite) names.unshift(each.name);
  return { path: task.filepath ?? task.file.filepath, names, line: task.location?.line };
}

export default class {
  logs = new Map();
  sent = new Set();

  // Before version 3, the command line has no option for this.
  onInit(vitest) {
    for (const { config } of [vitest, ...vitest.projects]) config.includeTaskLocation = true;
  }

  onUserConsoleLog({ taskId, content }) {
    const before = this.logs.get(taskId) ?? '';
    if (before.length < 1e6) this.logs.set(taskId, before + content);
  }

  finish(task) {
    if (this.sent.has(task.id)) return;
    this.sent.add(task.id);
    for (const child of task.tasks ?? []) this.finish(child);
    const state = STATES[task.result?.state] ?? 'skipped';
    send({
      ...placeOf(task),
      state,
      group: task.type === 'suite',
      milliseconds: task.result?.duration,
      failures: state === 'failed' ? failuresOf(task.result.errors) : [],
      output: this.logs.get(task.id),
    });
    this.logs.delete(task.id);
  }

  end(files, errors = []) {
    for (const file of files) this.finish(file);
    for (const error of errors) {
      const path = error.VITEST_TEST_PATH;
      const [failure] = failuresOf([error]);
      failure.message = 'Unhandled ' + failure.message;
      if (path) send({ path, names: [], group: true, state: 'failed', failures: [failure] });
      else send({ problem: 'Vitest met an error outside any test.' });
    }
    send({ end: true });
  }

  // A file's end can overtake the news of its tests, which would then count as further tests of the same names.
  announce(task, result) {
    if (!this.sent.has(task.id)) send({ ...placeOf(task), ...result, provisional: true });
  }

  onTestCaseReady({ task }) {
    this.announce(task, { state: 'running' });
  }

  // What a test printed can arrive after its result.
  onTestCaseResult({ task }) {
    const state = STATES[task.result?.state];
    if (state) this.announce(task, { state, failures: failuresOf(task.result.errors) });
  }

  onTestModuleEnd({ task }) {
    this.finish(task);
  }

  onTestRunEnd(modules, errors) {
    this.ended = true;
    this.end(modules.map(({ task }) => task), errors);
  }

  // Before version 3, Vitest calls only this.
  onFinished(files = [], errors) {
    if (!this.ended) this.end(files, errors);
  }
}
`;

export const JEST_REPORTER = `${SHARED}
const STATES = { passed: 'passed', failed: 'failed' };

const failureOf = (stack, detail) => ({
  message: stack.split(/\\n +at /)[0].replace(/^Error: (?=\\S*expect\\()/, ''),
  ...valuesOf(detail?.matcherResult ?? detail),
  stack,
});

const resultOf = (path, test) => ({
  path,
  names: [...test.ancestorTitles, test.title],
  state: STATES[test.status] ?? 'skipped',
  line: test.location?.line,
  milliseconds: test.duration ?? undefined,
  failures: test.failureMessages.map((text, index) => failureOf(text, test.failureDetails?.[index])),
});

export default class {
  onTestCaseResult({ path }, test) {
    send({ ...resultOf(path, test), provisional: true });
  }

  onTestResult({ path }, { testResults, testExecError: error, console: logs = [] }) {
    for (const test of testResults) send(resultOf(path, test));
    const failures = error ? [{ message: error.message || String(error.stack), stack: error.stack ?? '' }] : [];
    const output = logs.map(({ message }) => message).join('\\n');
    send({ path, names: [], group: true, state: error ? 'failed' : 'passed', failures, output });
  }

  onRunComplete() {
    send({ end: true });
  }
}
`;

export const NODE_REPORTER = `${SHARED}
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

function failureOf(error) {
  const cause = error.cause ?? error;
  return cause?.message === undefined
    ? { message: show(cause) }
    : { message: titled(cause), ...valuesOf(cause), stack: cause.stack };
}

export default async function* (events) {
  const started = [];
  const outputs = new Map();
  const pathOf = (file) => (file.startsWith('file:') ? fileURLToPath(file) : resolve(file));
  for await (const { type, data } of events) {
    if (!data?.file) continue;
    const path = pathOf(data.file);
    if (type === 'test:stdout' || type === 'test:stderr') {
      const before = outputs.get(path) ?? '';
      if (before.length < 1e6) outputs.set(path, before + data.message);
    }
    // A test that is declared in a helper belongs to the file of its outermost suite.
    if (type === 'test:start') started.splice(data.nesting, Infinity, { name: data.name, path });
    if ((type !== 'test:pass' && type !== 'test:fail') || /does not match pattern/.test(data.skip)) continue;

    const { error, duration_ms: milliseconds } = data.details;
    const isFile = data.nesting === 0 && resolve(data.name) === path;
    const isSuite = data.details.type === 'suite';
    const home = data.nesting > 0 ? started[0].path : path;
    const neverRan = error?.failureType === 'cancelledByParent' && data.nesting > 0;
    const output = outputs.get(home) ?? '';
    outputs.set(home, output);
    const failure = isFile && error && output ? { message: output, stack: output } : error && failureOf(error);
    send({
      path: home,
      names: isFile ? [] : [...started.slice(0, data.nesting).map(({ name }) => name), data.name],
      state: data.skip || data.todo || neverRan ? 'skipped' : error ? 'failed' : 'passed',
      group: isFile || isSuite,
      line: home === path && !isFile ? data.line : undefined,
      milliseconds,
      failures: !error || neverRan || error.failureType === 'subtestsFailed' ? [] : [failure],
    });
  }
  for (const [path, output] of outputs) send({ path, names: [], group: true, state: 'passed', output });
  send({ end: true });
}
`;
