import { randomUUID } from 'node:crypto';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { codeOf, displayPath, joinPath, messageOf, type TestProblem, type TestRunState } from '@codalus/protocol';
import { createBoundedText, describeCommand, type RunResult } from '@codalus/system';
import type { Runner } from '../projects/build.ts';
import { createLineSplitter } from '../projects/output/lines.ts';
import type { Report } from './adapter.ts';
import { createLocate } from './frames.ts';
import type { PlannedStep, TestPlan } from './plan.ts';
import { startRecording } from './recording.ts';
import { followReport } from './report-file.ts';
import type { TestNode, TestTree } from './tree.ts';

export interface RunOptions {
  plan: TestPlan;
  tree: TestTree;
  root: string;
  run: Runner;
  signal: AbortSignal;
  /** Gets what the runners print, as plain text in whole lines. */
  onText(text: string): void;
}

export interface TestRun {
  state(): TestRunState;
  failed(): TestNode[];
  /** Never rejects. */
  finished: Promise<void>;
}

const PROBLEM_CHARACTERS = 20_000;
const MOST_PROBLEMS = 50;
/** The output is read as it comes, so whoever runs the program need not keep it. */
const KEPT_BY_RUNNER = 1000;

const endingOf = ({ code, signal }: RunResult): string => (signal ? `signal ${signal}` : `exit code ${code}`);

export function startRun({ plan, tree, root, run, signal, onText }: RunOptions): TestRun {
  const recording = startRecording(tree, root, plan.chosen);
  const problems = [...plan.problems];
  const began = performance.now();
  let ending: Pick<TestRunState, 'outcome' | 'milliseconds'> | undefined;

  async function runStep({ suite, step, command, scratch }: PlannedStep): Promise<void> {
    const { folder, adapter } = suite;
    const locate = createLocate(root, folder);
    const printed = createBoundedText(PROBLEM_CHARACTERS);
    const found: Partial<TestProblem>[] = [];
    const heard = { any: false, failure: false };
    const report: Report = {
      result(result) {
        // A runner that outlives its workers reports their being stopped as a failure.
        if (signal.aborted && result.state === 'failed') return;
        const owner = tree.get(locate(result.path) ?? '')?.suite;
        // Another suite's file is for that suite to judge, though its failure explains this runner's exit code.
        const isGuest = owner && (owner.adapter !== adapter || owner.folder !== folder);
        if (!isGuest && !recording.record(result, suite, locate)) return;
        heard.any = true;
        heard.failure ||= result.state === 'failed';
      },
      problem: (message, output) => void found.push({ message, output }),
    };
    const reader = step.read?.(report);
    const splitterOf = (stream: 'stdout' | 'stderr'): ReturnType<typeof createLineSplitter> =>
      createLineSplitter((lines) => {
        const shown = lines.flatMap((line) => (reader?.line ? (reader.line(line, stream) ?? []) : line));
        if (shown.length === 0) return;
        printed.append(`${shown.join('\n')}\n`);
        onText(`${shown.join('\n')}\n`);
      });
    const streams = { stdout: splitterOf('stdout'), stderr: splitterOf('stderr') };

    // An earlier step's tests may have left anything here.
    await rm(scratch, { recursive: true, force: true });
    await mkdir(scratch);
    const reportPath = joinPath(scratch, `${randomUUID()}.jsonl`);
    if (step.reporter) await writeFile(step.reporter.path, step.reporter.source, { flag: 'wx' });
    const finishReport = step.reporter && (await followReport(reportPath, report));
    const env = { ...command.env, ...(step.reporter && { CODALUS_TEST_REPORT: reportPath }) };

    let complete = true;
    const result = await run(
      { ...command, env },
      { signal, limit: KEPT_BY_RUNNER, onOutput: (text, stream) => streams[stream].push(text) },
    ).finally(async () => {
      streams.stdout.end();
      streams.stderr.end();
      complete = (await finishReport?.()) ?? true;
    });
    await reader?.end?.();
    if (result.stopped || signal.aborted) return;

    if (step.missing?.pattern.test(printed.text()) && !heard.any) {
      found.push({ message: `${adapter.title} is not installed.`, install: step.missing.install });
    } else if (found.length === 0 && (!complete || !heard.any || (result.code !== 0 && !heard.failure))) {
      const what = !heard.any ? 'ran no test' : complete ? 'failed, though no test did' : 'stopped before its end';
      found.push({ message: `${adapter.title} ${what}: it ended with ${endingOf(result)}.` });
    }
    const distinct = new Map(found.map((problem) => [problem.message, problem]));
    for (const { message = '', output = printed.text(), install } of [...distinct.values()].slice(0, MOST_PROBLEMS)) {
      problems.push({ message, output, folder, install });
    }
  }

  async function runSteps(): Promise<void> {
    await mkdir(plan.scratch, { mode: 0o700 });
    for (const [index, planned] of plan.steps.entries()) {
      if (signal.aborted) return;
      const { folder } = planned.suite;
      const place = folder === root ? '' : `${displayPath(root, folder)} `;
      onText(`${index > 0 ? '\n' : ''}${place}$ ${describeCommand(planned.command)}\n`);
      await runStep(planned).catch((error: unknown) => noteError(error, folder));
    }
  }

  function noteError(error: unknown, folder: string): void {
    const advice = codeOf(error) === 'program-not-found' ? ' Install it, then run the tests again.' : '';
    if (!signal.aborted) problems.push({ message: messageOf(error) + advice, output: '', folder });
  }

  async function runAll(): Promise<void> {
    await runSteps().catch((error: unknown) => noteError(error, root));
    await rm(plan.scratch, { recursive: true, force: true }).catch(() => {});
    recording.finish(signal.aborted);
    for (const { message } of problems) onText(`${message}\n`);
    const hasFailed = problems.length > 0 || recording.counts().failed > 0;
    const outcome = signal.aborted ? 'cancelled' : hasFailed ? 'failed' : 'passed';
    ending = { outcome, milliseconds: performance.now() - began };
  }

  return {
    state: () => ({ outcome: 'running', milliseconds: 0, ...ending, ...recording.counts(), problems: [...problems] }),
    failed: recording.failed,
    finished: runAll(),
  };
}
