import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { cleanEnvironment, scratchFolder } from '@codalus/testkit';
import { expect, test } from 'vitest';
import { VITEST_REPORTER } from './javascript.ts';

test("Vitest's news of a test is dropped when it comes after the file's end", () => {
  const cwd = scratchFolder({
    'reporter.mjs': VITEST_REPORTER,
    'run.mjs': `import Reporter from './reporter.mjs';
      const task = { id: 'test', name: 'adds', file: { filepath: 'a.js' }, result: { state: 'pass' } };
      const reporter = new Reporter();
      reporter.onTestCaseReady({ task });
      reporter.onTestModuleEnd({ task: { id: 'file', filepath: 'a.js', tasks: [task] } });
      reporter.onTestCaseReady({ task });
      reporter.onTestCaseResult({ task });`,
  });
  execFileSync(process.execPath, ['run.mjs'], { cwd, env: cleanEnvironment({ CODALUS_TEST_REPORT: 'report' }) });
  const lines = readFileSync(`${cwd}/report`, 'utf8').match(/(?<="adds"\],"state":")\w+/g);
  expect(lines).toEqual(['running', 'passed']);
});
