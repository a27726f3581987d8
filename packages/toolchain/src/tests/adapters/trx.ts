import type { TestFailure, TestFrame } from '@codalus/protocol';
import { XMLParser } from 'fast-xml-parser';
import { type Table, tableIn, textIn } from '../../projects/detect/project.ts';
import type { TestResult } from '../adapter.ts';
import { literally } from '../selection.ts';

const PASSED = ['Passed', 'PassedButRunAborted', 'Completed', 'Warning'];
const SKIPPED = ['NotExecuted', 'NotRunnable', 'Inconclusive', 'Pending'];
/** The words between the parts are translated, and the parts are not. */
const FRAME = /^\s*\S+ (.+?\))(?: \S+ (.+):\S+ (\d+)\.?)?\s*$/;

const tablesIn = (value: unknown): Table[] => [value ?? []].flat().map(tableIn);

function stateOf(outcome: string): TestResult['state'] {
  if (PASSED.includes(outcome)) return 'passed';
  return SKIPPED.includes(outcome) ? 'skipped' : 'failed';
}

/** As MSTest writes them, then as xUnit and NUnit do. */
function valuesIn(message: string): Pick<TestFailure, 'expected' | 'actual'> {
  const [, expected, actual] =
    /^Expected: ?<([\s\S]*)>\. Actual: ?<([\s\S]*)>\./.exec(message.slice(message.search(/Expected: ?</))) ??
    /^ *Expected: +(?! )(.*)\n *(?:Actual|But was): +(.*)/m.exec(message) ??
    [];
  return { expected, actual };
}

function failureIn(error: Table, outcome: string): TestFailure {
  const message = textIn(error.Message) ?? `The test ended as ${outcome}.`;
  const frames = (textIn(error.StackTrace) ?? '').split('\n').flatMap((text): TestFrame[] => {
    const [, name, path, line] = FRAME.exec(text.slice(0, 2000)) ?? [];
    return name ? [{ name, path, line: line ? Number(line) : undefined }] : [];
  });
  return { message, ...valuesIn(message), frames };
}

function millisecondsIn(duration: string | undefined): number | undefined {
  const seconds = duration?.split(':').reduce((sum, part) => sum * 60 + Number(part), 0);
  return seconds !== undefined && Number.isFinite(seconds) && seconds >= 0 ? seconds * 1000 : undefined;
}

/** The results in a TRX report, named by class, method and, for a row of data, its arguments. */
export function readTrx(text: string): { results: Omit<TestResult, 'path'>[]; aborted: boolean } {
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    parseTagValue: false,
    removeNSPrefix: true,
    htmlEntities: true,
  });
  const run = tableIn(parser.parse(text.replace(/&#xD;|\r/g, ''), true).TestRun);
  const methods = new Map(
    tablesIn(tableIn(run.TestDefinitions).UnitTest).map(({ id, TestMethod }) => [id, tableIn(TestMethod)]),
  );
  const rowsOf = (result: Table): Table[] => {
    const inner = tablesIn(tableIn(result.InnerResults).UnitTestResult);
    return inner.length > 0 ? inner.map((row) => ({ ...row, testId: result.testId })) : [result];
  };
  const results = tablesIn(tableIn(run.Results).UnitTestResult)
    .flatMap(rowsOf)
    .map((result) => {
      const method = methods.get(result.testId) ?? {};
      const title = textIn(result.testName) ?? '';
      const type = (textIn(method.className) ?? 'Tests').replace(/, .*/, '');
      const name = (textIn(method.name) ?? title).replace(`${type}.`, '').replace(/ ?[(<][\s\S]*/, '');
      // A title that its author chose need not be a row's.
      const row = new RegExp(`(?:^|\\.)${literally(name)} ?([(<][^]*)`).exec(title)?.[1];
      const outcome = textIn(result.outcome) ?? 'Error';
      const state = stateOf(outcome);
      const output = tableIn(result.Output);
      return {
        names: [type, name, ...(row ? [row] : [])],
        state,
        milliseconds: millisecondsIn(textIn(result.duration)),
        failures: state === 'failed' ? [failureIn(tableIn(output.ErrorInfo), outcome)] : [],
        output: [output.StdOut, output.StdErr].flatMap((each) => textIn(each) ?? []).join('\n'),
      };
    });
  const infos = tablesIn(tableIn(tableIn(run.ResultSummary).RunInfos).RunInfo);
  return { results, aborted: infos.some((info) => /test run was aborted/i.test(textIn(info.Text) ?? '')) };
}
