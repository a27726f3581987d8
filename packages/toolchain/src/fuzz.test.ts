import fc from 'fast-check';
import { minimatch } from 'minimatch';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { chunkSizes, cut, INHERITED, mutated, runOf, seeded, textOf, unlessRefused } from '../../testkit/src/fuzz.ts';
import { fillIn } from './debug/launch-file.ts';
import { withNameProbes } from './debug/node/renames.ts';
import { stackLines } from './debug/stack-text.ts';
import { readMessages } from './framed-messages.ts';
import { pathsUnder, uriOf } from './languages/uris.ts';
import { analyse, checked } from './profiles/analysis.ts';
import { cargoProjects } from './projects/detect/cargo.ts';
import { dotnetProjects } from './projects/detect/dotnet.ts';
import { goProjects } from './projects/detect/go.ts';
import { javascriptProjects } from './projects/detect/javascript.ts';
import { membersMatching } from './projects/detect/members.ts';
import { pythonProjects } from './projects/detect/python.ts';
import { createLineSplitter } from './projects/output/lines.ts';
import { createMessageParser } from './projects/output/messages.ts';
import { createOutputReader } from './projects/output/reader.ts';
import { readCargoOutput } from './tests/adapters/cargo-output.ts';
import { goAdapter } from './tests/adapters/go.ts';
import { scanCSharp } from './tests/scanners/csharp.ts';
import { scanGo } from './tests/scanners/go.ts';
import { scanJavaScript } from './tests/scanners/javascript.ts';
import { scanPython } from './tests/scanners/python.ts';
import { scanRust } from './tests/scanners/rust.ts';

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
  fc.assert(holds, seeded());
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
  fc.assert(holds, seeded());
});

test("a panic is found in a thread of any name, and testify's values after any words", async () => {
  const project = { file: '/app/go.mod', name: 'app', frameworks: [] };
  const files = [{ path: '/app/a_test.go', declarations: [] }];
  const [step] = await goAdapter.steps({ folder: '/app', project, files, args: [] });
  const holds = fc.property(runOf('a', "'", ' ', '::', '(1)'), fc.constantFrom('', ' (12)'), (name, id) => {
    const results = [];
    const report = { result: (result) => results.push(result), problem() {} };
    const cargo = readCargoOutput((test, path) => ({ path, names: [test] }), report);
    cargo.line('     Running a.rs (a)', 'stderr');
    const panic = `thread '${name}'${id} panicked at a.rs:3:4:\nWrong`;
    for (const line of `running 1 test\ntest a ... FAILED\n---- a stdout ----\n${panic}`.split('\n'))
      cargo.line(line, 'stdout');
    cargo.end();
    expect(results.at(-1).failures).toMatchObject([{ message: 'Wrong', frames: [{ path: 'a.rs', line: 3 }] }]);
    const go = step.read(report);
    const Output = `    a_test.go:1: ${name} expected: 1\n        actual  : 2\n`;
    for (const event of [{ Action: 'run' }, { Action: 'output', Output }, { Action: 'fail' }])
      go.line(JSON.stringify({ ...event, Package: 'app', Test: 'TestA' }), 'stdout');
    expect(results.at(-1).failures).toMatchObject([{ expected: '1', actual: '2' }]);
  });
  fc.assert(holds, seeded(50));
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
  fc.assert(holds, seeded());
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
  fc.assert(holds, seeded());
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
    Action: fc.constantFrom('run', 'output', 'output', 'pass', 'fail', 'x', ...INHERITED),
    Package: fc.constantFrom('app', 'other'),
    Test: fc.constantFrom(undefined, 'TestA', 'TestA/b'),
    Output: printed,
  });
  let failed = 0;
  const holds = fc.property(fc.array(event), (events) => {
    const go = step.read({
      result({ state }) {
        expect(state).toBeTypeOf('string');
        if (state === 'failed') failed++;
      },
      problem() {},
    });
    const build = createOutputReader(project, [project], '/app');
    for (const each of events) {
      go.line(JSON.stringify(each.Action === 'output' ? each : { ...each, Output: undefined }), 'stdout');
      for (const line of `${each.Output}\na.ts(1,2): error TS1: Wrong.`.split('\n')) build.read(line);
    }
    build.end();
    expect(build.diagnostics().length > 0).toBe(events.length > 0);
  });
  fc.assert(holds, seeded(100));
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
  await fc.assert(holds, seeded(100));
});

test("a workspace's patterns choose the folders that minimatch does", () => {
  const pathOf = (...parts) => fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 4 });
  const patterns = pathOf('a', 'ab', '*', 'a*', '*b', '?', '**', '{a,b}', '*a*');
  const holds = fc.property(patterns, pathOf('a', 'b', 'ab', 'bab'), (pattern, folder) => {
    const file = `${folder.join('/')}/package.json`;
    const members = membersMatching('/app', [pattern.join('/')], [`/app/${file}`]);
    expect(members.length === 1).toBe(minimatch(file, `${pattern.join('/')}/package.json`));
  });
  fc.assert(holds, seeded());
});

test("a program's lines are the same wherever its output is cut, and hold no escape", () => {
  const holds = fc.property(textOf('\x1b[31m', '\x1b]0;a\x07', '\r', '50%'), chunkSizes, (text, sizes) => {
    const [whole, pieced] = [[text], cut(text, sizes)].map((chunks) => {
      const lines = [];
      const splitter = createLineSplitter((more) => lines.push(...more));
      for (const chunk of chunks) splitter.push(chunk);
      splitter.end();
      return lines;
    });
    expect(pieced).toEqual(whole);
    expect(whole.join('')).not.toMatch(/(?!\t)\p{Cc}/u);
  });
  fc.assert(holds, seeded());
});

const asToml = (value) => stringify(JSON.parse(JSON.stringify(value).replaceAll('null', '0')));
test.each([
  [
    'package.json',
    javascriptProjects,
    JSON.stringify,
    {
      name: 'a',
      scripts: { build: 'tsc' },
      workspaces: ['b/*'],
      dependencies: { react: '1' },
      packageManager: 'npm@1',
    },
  ],
  [
    'Cargo.toml',
    cargoProjects,
    asToml,
    { package: { name: 'a' }, workspace: { members: ['b'] }, bin: [{ name: 'c' }], dependencies: { d: { path: 'd' } } },
  ],
  [
    'pyproject.toml',
    pythonProjects,
    asToml,
    {
      project: { name: 'a', dependencies: ['pytest'], scripts: { b: 'c:d' } },
      tool: { uv: { workspace: { members: ['e'] } } },
    },
  ],
])(
  'whatever type each field of a %s has, it is a project with a name and scripts',
  async (name, detect, write, sample) => {
    const holds = fc.asyncProperty(mutated(sample), async (manifest) => {
      const read = async (path) => (path === `/a/${name}` ? write(manifest) : undefined);
      const [project] = await detect({ files: [`/a/${name}`], read, exists: async () => false });
      expect(project.problem).toBeUndefined();
      const texts = [
        project.name,
        ...project.frameworks,
        ...project.scripts.flatMap((each) => [each.name, each.detail]),
      ];
      expect(texts.filter((text) => typeof text !== 'string')).toEqual([]);
    });
    await fc.assert(holds, seeded(100));
  },
);

test("a launch configuration's variables are filled in once, or refused by name", async () => {
  const variable = (name) => `\${${name}}`;
  const parts = runOf(...['env:A', 'env:B', 'env:constructor', 'toString'].map(variable), 'a', '"', '\\', '}');
  const holds = fc.asyncProperty(parts, async (text) => {
    const surroundings = { folder: '/a', environment: { A: variable('cwd') } };
    const filled = await unlessRefused(() => fillIn([text], surroundings), 'bad-launch-file');
    const expected = text.replaceAll(variable('env:A'), variable('cwd')).replace(/\$\{env:\w+\}/g, '');
    expect(filled).toEqual(text.includes('toString') ? undefined : [expected]);
  });
  await fc.assert(holds, seeded(100));
});

test("any condition of a breakpoint's has the same value once its names are probed for", () => {
  const term = fc.constantFrom('a', 'b.a', 'b?.a', '"a"', "'\\'a'", '({ a: a }).a', '[...[a]]', 'aa');
  const renames = { variantsOf: (name) => (name === 'a' ? ['a2'] : []) };
  const holds = fc.property(fc.array(term, { minLength: 1 }), (terms) => {
    const code = terms.join(' + ');
    const evaluate = (source, name) => new Function(name, 'b', 'aa', `return ${source}`)(1, { a: 2 }, 3);
    expect(evaluate(withNameProbes(code, renames), 'a2')).toEqual(evaluate(code, 'a'));
  });
  fc.assert(holds, seeded(100));
});

test("any path comes back from a language server's address, and an address that is no file gives none", () => {
  const pathOf = pathsUnder(undefined, undefined);
  const holds = fc.property(runOf('a', ' ', '%', '%2F', '#', '?', '😀', 'b/c'), (name) => {
    expect(pathOf(uriOf(`/${name}`))).toBe(`/${name}`);
    for (const start of ['jdt://', 'file:///%2F']) expect(pathOf(start + name)).toBeUndefined();
  });
  fc.assert(holds, seeded(100));
});
