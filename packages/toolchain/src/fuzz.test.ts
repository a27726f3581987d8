import fc from 'fast-check';
import { minimatch } from 'minimatch';
import { expect, test } from 'vitest';
import { stackLines } from './debug/stack-text.ts';
import { readMessages } from './framed-messages.ts';
import { analyse, checked } from './profiles/analysis.ts';
import { dotnetProjects } from './projects/detect/dotnet.ts';
import { goProjects } from './projects/detect/go.ts';
import { membersMatching } from './projects/detect/members.ts';
import { createMessageParser } from './projects/output/messages.ts';
import { createOutputReader } from './projects/output/reader.ts';
import { readCargoOutput } from './tests/adapters/cargo-output.ts';
import { goAdapter } from './tests/adapters/go.ts';
import { scanCSharp } from './tests/scanners/csharp.ts';
import { scanGo } from './tests/scanners/go.ts';
import { scanJavaScript } from './tests/scanners/javascript.ts';
import { scanPython } from './tests/scanners/python.ts';
import { scanRust } from './tests/scanners/rust.ts';

const SEEDED = { seed: 1, numRuns: 400 };
const MARKS = [...'(){}[]<>"\'`\\/*#$@:;,.= \t\n\n\0😀', '\r\n', '\uD800', '//', '/*', '"""', '1'];

/** Random text hardly gets past a parser's first test, so it is made of the format's own words. */
const textOf = (...words) =>
  fc
    .array(fc.oneof(fc.constantFrom(...words), fc.constantFrom(...MARKS)), { maxLength: 60, size: 'max' })
    .map((parts) => parts.join(''));

test.each([
  ['JavaScript', scanJavaScript, ["test('a', () => {", 'describe("b", () => {', 'it.each', '});', '${']],
  ['Python', scanPython, ['\ndef test_a():', '\nclass TestB:', '\n    ', '\n    def test_c(self):']],
  ['Go', scanGo, ['\nfunc TestA(t *testing.T) {', '\nfunc Example() {', '// Output:', '\n}\n']],
  ['Rust', scanRust, ['#[test] fn a() {', 'mod b {', '#[test]', 'r#"', "'a", '}']],
  ['C#', scanCSharp, ['[Fact] void A() {', 'class B {', 'namespace C;', '[Test]', '@"', '}']],
])('any %s gives only tests that have a name and a line of the text', (_, scan, words) => {
  let found = 0;
  const holds = fc.property(textOf(...words), (text) => {
    for (const { names, line } of scan(text) ?? []) {
      found++;
      expect(names.length > 0 && line >= 1 && line <= text.split('\n').length).toBe(true);
    }
  });
  fc.assert(holds, SEEDED);
  expect(found).toBeGreaterThan(0);
});

test('no output of a compiler, cargo or a crashing program makes its reader throw', () => {
  const words = [
    '\na.ts(1,2): error TS1: ',
    '\nerror[E1]: ',
    '\n --> a.rs:1:2',
    '\n    at f (a.js:1:2)',
    '\nrunning 1 test\n',
  ];
  const more = [
    '\ntest a ... FAILED\n',
    '\n---- a stdout ----\n',
    '\ntest result: ',
    '\n  File "a.py", line 1',
    'eval at ',
  ];
  const holds = fc.property(textOf(...words, ...more, '\n     Running a.rs (a)\n'), (text) => {
    const parse = createMessageParser();
    const cargo = readCargoOutput((name, path) => ({ path, names: [name] }), { result() {}, problem() {} });
    for (const line of text.split('\n')) {
      parse(line);
      cargo.line(line, line.includes('Running') ? 'stderr' : 'stdout');
    }
    cargo.end();
    for (const { source, text: line } of stackLines(text)) expect(line).toContain(source);
  });
  fc.assert(holds, SEEDED);
});

test('framed messages come out whole wherever the stream is cut', () => {
  const bodies = fc.array(fc.record({ text: fc.string({ unit: 'grapheme' }) }));
  const holds = fc.property(bodies, fc.integer({ min: 1, max: 80 }), (messages, size) => {
    const frames = messages.map((each) => JSON.stringify(each));
    const bytes = Buffer.from(
      frames.map((each) => `Content-Length: ${Buffer.byteLength(each)}\r\n\r\n${each}`).join(''),
    );
    const got = [];
    const read = readMessages((message) => got.push(message));
    for (let at = 0; at < bytes.length; at += size) read(bytes.subarray(at, at + size));
    expect(got).toEqual(messages.map((each) => ({ ...each })));
  });
  fc.assert(holds, SEEDED);
});

test('a message over 100 MB is refused by its header alone', () => {
  expect(() => readMessages(() => {})(Buffer.from('Content-Length: 100000001\r\n\r\n'))).toThrow('no usable length');
});

test('any profile that passes the check gives times that are numbers, none of them negative', () => {
  const id = fc.integer({ min: 0, max: 5 });
  const number = fc.oneof(fc.integer({ min: -5, max: 1000 }), fc.constantFrom(undefined, null, 'x', {}));
  const functionName = fc.constantFrom('(root)', '(idle)', 'a', '', null);
  const callFrame = fc.record({ functionName, url: fc.constantFrom('', '/a', 'file://%', 1), lineNumber: number });
  const nodes = fc.array(fc.record({ id, callFrame, hitCount: number, children: fc.array(id) }), { minLength: 1 });
  const samples = fc.oneof(fc.constant([]), fc.array(id));
  const profile = fc.record({ nodes, samples, timeDeltas: fc.array(number), startTime: number, endTime: number });
  const holds = fc.property(profile, (value) => {
    const { busy, idle, samples: taken, functions } = analyse(checked(value));
    const numbers = [busy, idle, taken, ...functions.flatMap(({ self, total }) => [self, total - self, busy - total])];
    expect(numbers.filter((each) => !(Number.isFinite(each) && each >= 0))).toEqual([]);
  });
  fc.assert(holds, SEEDED);
});

test('no output of go test or of a workspace build makes its reader throw', async () => {
  const project = { file: '/app/package.json', name: 'app', ecosystem: 'javascript', members: [], scripts: [] };
  const files = [{ path: '/app/a_test.go', declarations: [] }];
  const [step] = await goAdapter.steps({ folder: '/app', project: { ...project, frameworks: [] }, files, args: [] });
  const printed = textOf(
    '\n    a.go:1: ',
    'got 1, want 2',
    '\npanic: ',
    '\nf()\n\t/a.go:1',
    '\n> app@1 build\n',
    '\n[app] ',
  );
  const event = fc.record({
    Action: fc.constantFrom('run', 'output', 'output', 'pass', 'fail', 'x'),
    Package: fc.constantFrom('app', 'other'),
    Test: fc.constantFrom(undefined, 'TestA', 'TestA/b'),
    Output: printed,
  });
  let failed = 0;
  const holds = fc.property(fc.array(event), (events) => {
    const go = step.read({ result: ({ state }) => state === 'failed' && failed++, problem() {} });
    const build = createOutputReader(project, [project], '/app');
    for (const each of events) {
      go.line(JSON.stringify(each.Action === 'output' ? each : { ...each, Output: undefined }), 'stdout');
      for (const line of `${each.Output}\na.ts(1,2): error TS1: Wrong.`.split('\n')) build.read(line);
    }
    build.end();
    expect(build.diagnostics().length > 0).toBe(events.length > 0);
  });
  fc.assert(holds, { ...SEEDED, numRuns: 100 });
  expect(failed).toBeGreaterThan(0);
});

test('whatever a go.mod, a solution or a project file holds, it is a project that can be built', async () => {
  const go = textOf('\nmodule a', '\nrequire (', '\ngo 1.22', 'use');
  const solution = textOf('\nProject("a") = "b", "', 'a.csproj"', '..\\');
  const quoted = textOf('$(A)', "'=='", ' or ', ' and ', 'a.props').map((text) => text.replace(/[<"\0]/g, ''));
  const element = quoted.chain((text) =>
    fc.constantFrom(
      `<PropertyGroup Condition="${text}"><A>${text}</A><TargetFramework>$(A)</TargetFramework></PropertyGroup>`,
      `<Import Project="${text}"/>`,
      `<ItemGroup><ProjectReference Include="${text}"/></ItemGroup>`,
    ),
  );
  const holds = fc.asyncProperty(go, solution, fc.array(element), async (mod, sln, elements) => {
    const texts = { '/a/go.mod': mod, '/a/a.sln': sln, '/a/a.csproj': `<Project>${elements.join('')}</Project>` };
    const source = { files: Object.keys(texts), read: async (path) => texts[path], exists: async () => false };
    const projects = [...(await goProjects(source)), ...(await dotnetProjects(source))];
    expect(projects.map(({ build, problem }) => problem ?? build.args[0])).toEqual(['build', 'build', 'build']);
  });
  await fc.assert(holds, { ...SEEDED, numRuns: 100 });
});

test("a workspace's patterns choose the folders that minimatch does", () => {
  const pathOf = (...parts) => fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 4 });
  const patterns = pathOf('a', 'ab', '*', 'a*', '*b', '?', '**', '{a,b}', '*a*');
  const holds = fc.property(patterns, pathOf('a', 'b', 'ab', 'bab'), (pattern, folder) => {
    const file = `${folder.join('/')}/package.json`;
    const members = membersMatching('/app', [pattern.join('/')], [`/app/${file}`]);
    expect(members.length === 1).toBe(minimatch(file, `${pattern.join('/')}/package.json`));
  });
  fc.assert(holds, SEEDED);
});
