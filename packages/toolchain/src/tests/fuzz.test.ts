import { appendFileSync } from 'node:fs';
import fc from 'fast-check';
import { XMLBuilder } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { mutated, runOf, seeded, textOf } from '../../../testkit/src/fuzz.ts';
import { scratchFolder } from '../../../testkit/src/scratch.ts';
import { readTrx } from './adapters/trx.ts';
import { createLocate, framesInStack } from './frames.ts';
import { followReport } from './report-file.ts';

function expectWellFormed({ names, state, milliseconds = 0, failures = [], output = '' }) {
  expect(state).toBeOneOf(['running', 'passed', 'failed', 'skipped']);
  expect(Number.isFinite(milliseconds) && milliseconds >= 0).toBe(true);
  const texts = [...names, output, ...failures.map(({ message }) => message)];
  expect(texts.filter((text) => typeof text !== 'string')).toEqual([]);
}

const reportOf = (Message, StackTrace = '   at A.B() in /a/A.cs:line 3') => ({
  Results: {
    UnitTestResult: {
      ...{ $testId: '1', $testName: 'A.B(1)', $outcome: 'Failed', $duration: '00:00:01.5' },
      Output: { StdOut: 'Printed', ErrorInfo: { Message, StackTrace } },
    },
  },
  TestDefinitions: { UnitTest: { $id: '1', TestMethod: { $className: 'A, Tests', $name: 'B' } } },
});
const trxOf = (TestRun) =>
  new XMLBuilder({ ignoreAttributes: false, attributeNamePrefix: '$', suppressBooleanAttributes: false }).build({
    TestRun,
  });

test("any message comes back from a TRX report as it is, with the test's name and place", () => {
  const message = textOf('Expected: <', '>. Actual: <', '&amp;', ']]>', '<!--').map(
    (text) => `a${text.replace(/[\r\0]/g, '')}b`,
  );
  const holds = fc.property(message, (text) => {
    const failures = [{ message: text, frames: [{ path: '/a/A.cs', line: 3 }] }];
    expect(readTrx(trxOf(reportOf(text))).results).toMatchObject([
      { names: ['A', 'B', '(1)'], milliseconds: 1500, failures },
    ]);
  });
  fc.assert(holds, seeded(100));
});

test('a TRX report with any parts missing or wrong gives well-formed results', () => {
  const wrong = fc.constantFrom('constructor', '-1', 'Infinity', '1:x', '', '(', '[');
  const swapped = fc.tuple(fc.constantFrom('Failed', '00:00:01.5', 'A.B(1)', '"B"'), wrong);
  const holds = fc.property(mutated(reportOf('Wrong')), swapped, (report, [from, to]) => {
    // No XML has such names, and the library refuses them.
    fc.pre(!/"(?!\$?[A-Za-z]+")[^"]*":|"(constructor|toString)":|"\$\w+":[[{]/.test(JSON.stringify(report)));
    const text = trxOf(report).replace(from, from.startsWith('"') ? `"${to}"` : to);
    for (const result of readTrx(text).results) expectWellFormed(result);
  });
  fc.assert(holds, seeded(200));
});

test("a reporter's damaged line gives a well-formed result or none, and loses no other", async () => {
  const folder = scratchFolder();
  const failures = [{ message: 'Wrong', stack: '    at f (a.js:1:2)' }];
  const line = { path: 'a.js', names: ['a'], state: 'failed', milliseconds: 3, failures, output: '' };
  const lines = fc.sample(
    fc.oneof(
      mutated(line).map((value) => JSON.stringify(value)),
      textOf('{"path":'),
    ),
    seeded(),
  );
  const results = [];
  const finish = await followReport(`${folder}/report`, { result: (result) => results.push(result) });
  const marker = JSON.stringify({ ...line, names: ['whole 😀'] });
  appendFileSync(`${folder}/report`, `${lines.map((each) => `${each}\n${marker}\n`).join('')}{"end":true}\n`);
  expect(await finish()).toBe(true);
  for (const result of results) expectWellFormed(result);
  expect(results.filter(({ names }) => names[0] === 'whole 😀')).toHaveLength(lines.length);
});

test('a frame of any stack is in a file that exists, or in none', () => {
  const root = scratchFolder({ 'a.js': '' });
  const name = runOf('a.js', '%2F', '%', '\0', '../', ' ').map((text) => `${text}a.js`);
  const holds = fc.property(fc.constantFrom('', `${root}/`, `file://${root}/`), name, (start, end) => {
    const [frame] = framesInStack(`Error\n    at async f (${start}${end}:3:4)`);
    expect(frame).toEqual({ name: 'f', path: start + end, line: 3, column: 4 });
    expect(createLocate(root, root)(frame.path)).toBeOneOf([`${root}/a.js`, ...(end === 'a.js' ? [] : [undefined])]);
  });
  fc.assert(holds, seeded(100));
});
