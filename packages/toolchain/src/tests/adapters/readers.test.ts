import { expect, test } from 'vitest';
import type { Report, RunRequest, TestResult } from '../adapter.ts';
import { readCargoOutput } from './cargo-output.ts';
import { readAnyTrx } from './dotnet.ts';
import { goAdapter } from './go.ts';
import { scriptOptions } from './javascript.ts';
import { readTrx } from './trx.ts';

function collecting(): Report & { results: TestResult[]; problems: string[] } {
  const [results, problems]: [TestResult[], string[]] = [[], []];
  const result = (each: TestResult): unknown => each.provisional || results.push(each);
  return { results, problems, result, problem: (message) => problems.push(message) };
}

test("cargo's results find their program, also when stdout is read before stderr", () => {
  const report = collecting();
  const reader = readCargoOutput((name, root) => ({ path: root, names: [name] }), report);
  const stdout = `running 1 test
test works ... ok
test result: ok. 1 passed
running 1 test
test works ... FAILED
failures:
---- works stdout ----
test fake ... ok
thread 'works' panicked at tests/two.rs:3:5:
assertion \`left == right\` failed
  left: 3
 right: 2
note: run with \`RUST_BACKTRACE=1\` environment variable to display a backtrace
failures:
    works
test result: FAILED. 0 passed`;
  for (const line of stdout.split('\n')) reader.line?.(line, 'stdout');
  for (const name of ['one', 'two']) reader.line?.(`     Running tests/${name}.rs (target/debug/deps/a)`, 'stderr');
  reader.end?.();
  expect(report.problems).toEqual([]);
  expect(report.results).toMatchObject([
    { path: 'tests/one.rs', state: 'passed' },
    {
      path: 'tests/two.rs',
      output: 'test fake ... ok',
      failures: [{ expected: '2', actual: '3', frames: [{ line: 3 }] }],
    },
  ]);
});

test('a Go test that ends its program fails, and garbage between the events is only shown', async () => {
  const report = collecting();
  const files = [{ path: '/m/a_test.go', declarations: [{ names: ['TestA'] }] }];
  const [step] = await goAdapter.steps({ folder: '/m', project: { name: 'm', frameworks: [] }, files, args: [] });
  const reader = step.read(report);
  const lines = [
    '{"Action":"run","Package":"m","Test":"TestA"}',
    '{"Action":',
    '{"Action":"output","Package":"m","Test":"TestA","Output":"leaving\\n"}',
    '{"Action":"fail","Package":"m"}',
    '{"Action":"fail","Package":"m/other"}',
  ];
  expect(lines.flatMap((line) => reader.line(line, 'stdout') ?? [])).toEqual(['{"Action":', 'leaving']);
  expect(report.results).toMatchObject([{ names: ['TestA'], state: 'failed', failures: [{ message: 'leaving' }] }]);
  expect(report.problems).toEqual(['The tests of m/other failed outside any test.']);
});

test("TRX: MSTest's and NUnit's wording, rows of data, translated frames, and a cut-off report", async () => {
  const trx = `\uFEFF<?xml version="1.0" encoding="utf-8"?>
<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"><Results>
  <UnitTestResult testId="1" testName="Adds" outcome="Failed"><InnerResults>
    <UnitTestResult testName="Adds (1,2)" outcome="Failed" duration="00:01:01.5000000"><Output><ErrorInfo>
      <Message>Assert.AreEqual failed. Expected:&lt;2&gt;. Actual:&lt;3&gt;. </Message>
      <StackTrace>   bei Shop.Cart.Adds(Int32 a) in C:\\my shop\\Cart.cs:Zeile 12.&#xD;
   at System.Reflection.MethodBaseInvoker.Invoke(Object obj)</StackTrace>
    </ErrorInfo></Output></UnitTestResult>
  </InnerResults></UnitTestResult>
  <UnitTestResult testId="2" testName="Names(&quot;a.b&quot;)" outcome="Failed"><Output><ErrorInfo>
    <Message>  Expected: "a"\r\n  But was:  "b"\r\n</Message></ErrorInfo></Output></UnitTestResult>
  <UnitTestResult testId="3" testName="Waits for ever" outcome="Timeout" />
</Results><TestDefinitions>
  <UnitTest id="1"><TestMethod className="Shop.Cart, Shop, Version=1.0.0.0" name="Adds" /></UnitTest>
  <UnitTest id="2"><TestMethod className="Shop.Cart" name="Names(&quot;a.b&quot;)" /></UnitTest>
  <UnitTest id="3"><TestMethod className="Shop.Cart" name="Waits" /></UnitTest>
</TestDefinitions></TestRun>`;
  const frames = [{ name: 'Shop.Cart.Adds(Int32 a)', path: 'C:\\my shop\\Cart.cs', line: 12 }, { path: undefined }];
  expect(readTrx(trx).results).toMatchObject([
    { names: ['Shop.Cart', 'Adds', '(1,2)'], milliseconds: 61_500, failures: [{ expected: '2', actual: '3', frames }] },
    { names: ['Shop.Cart', 'Names', '("a.b")'], failures: [{ expected: '"a"', actual: '"b"' }] },
    { names: ['Shop.Cart', 'Waits'], state: 'failed', failures: [{ message: 'The test ended as Timeout.' }] },
  ]);
  expect(() => readTrx(trx.slice(0, 500))).toThrow();
  expect(await readAnyTrx(trx.padEnd(300_000))).toEqual(readTrx(trx));
  await expect(readAnyTrx(trx.slice(0, 500).padEnd(300_000))).rejects.toThrow();
});

test("a test script's variables take their own earlier value or their default, and never another's value", () => {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: a shell's variables
  const detail = 'PATH=bin:$PATH PORT=${PORT:-3001} TZ=${TZ:-UTC} COPY=$TOKEN NAME="it\'s me" jest';
  const project = { file: '/app/package.json', scripts: [{ name: 'test', detail }] };
  const environment = { PATH: '/usr/bin', TZ: 'CET', TOKEN: 'secret' };
  const { env } = scriptOptions({ folder: '/app', project, environment } as unknown as RunRequest, 'jest');
  expect(env).toEqual({ PATH: 'bin:/usr/bin', PORT: '3001', TZ: 'CET', COPY: '', NAME: "it's me" });
});
