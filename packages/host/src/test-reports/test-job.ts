import { resolve } from 'node:path';
import type { Job } from '@codalus/broker';
import type { Gate } from '@codalus/gate';
import { CodalusError, count, describeTestCounts, isInside, type TestItem, type TestRunState } from '@codalus/protocol';
import { createBoundedText, toContractPath } from '@codalus/system';
import type { TestRecord, Tests } from '@codalus/toolchain/tests';
import type { HostContext } from '../context.ts';
import { gatePart } from '../parts/gate.ts';
import { testsPart } from '../parts/tests.ts';
import { briefOn } from './test-briefing.ts';

interface TestJobRequest {
  path?: string;
  name?: string;
  failed?: boolean;
  /** Hears of the counts, while the tests run and at their end. */
  onCounts(text: string): void;
}

const MOST_FAILURES = 10;
const OUTPUT_CHARACTERS = 2000;

/** Undefined for all. Tests in never-sent files can't be chosen, since a match would tell of their names. */
async function choose(tests: Tests, gate: Gate, root: string, request: TestJobRequest): Promise<string[] | undefined> {
  const { path, name, failed } = request;
  if (!path && !name && !failed) return undefined;
  const within = toContractPath(resolve(root, path ?? ''));
  const items = (await tests.list()).filter((item) => item.kind !== 'suite' && isInside(within, item.path));
  const paths = [...new Set(items.map((item) => item.path))];
  const sent = new Set((await gate.checkRules(paths)).flatMap((verdict, at) => (verdict.sent ? [paths[at]] : [])));
  const matches = (item: TestItem): boolean =>
    (!failed || item.state === 'failed') &&
    (!name || tests.record(item.id).names.join(' > ').toLowerCase().includes(name.toLowerCase()));
  const ids = items.filter((item) => sent.has(item.path) && matches(item)).map(({ id }) => id);
  if (ids.length > 0) return ids;
  const advice = name ? ' A computed name is known only once its file has run.' : '';
  throw new CodalusError('no-tests', `No ${failed ? 'failed ' : ''}test matches, so nothing ran.${advice}`);
}

/** Whole lines from both ends, so that no secret is cut in half before it is redacted. */
async function excerpt(gate: Gate, text: string, folder: string): Promise<string> {
  const kept = createBoundedText(OUTPUT_CHARACTERS);
  kept.append((await gate.clearOutput(text, folder)).text);
  return kept.text().trim();
}

async function reportOn(context: HostContext, run: TestRunState & { failures: TestRecord[] }): Promise<string> {
  const gate = await context.use(gatePart);
  const sections = [`Tests: ${describeTestCounts(run)}.`];
  for (const { message, output, folder } of run.problems) {
    sections.push([message, await excerpt(gate, output, folder)].filter(Boolean).join('\n'));
  }
  for (const test of run.failures.slice(0, MOST_FAILURES)) {
    const briefing = await briefOn(context, test);
    const frames = briefing?.frames.filter(({ path = '' }) => !briefing.hidden.includes(path)) ?? [];
    const output = briefing?.output.trim() && `It printed:\n${await excerpt(gate, briefing.output, test.folder)}`;
    const lines = [
      briefing?.failure ?? 'A test in a file that is never sent failed.',
      ...frames.map(({ text }) => text),
      output,
    ];
    sections.push(lines.filter(Boolean).join('\n'));
  }
  const more = run.failures.length - MOST_FAILURES;
  if (more > 0) sections.push(`${count(more, 'more test')} failed. Run one file to see its failures.`);
  return sections.join('\n\n');
}

/** Test Explorer's own run, for the broker to approve and confine. */
export async function testJob(context: HostContext, request: TestJobRequest): Promise<Job> {
  const [tests, gate] = await Promise.all([context.use(testsPart), context.use(gatePart)]);
  const plan = await tests.plan(await choose(tests, gate, context.folder ?? '', request));
  if (plan.steps.length === 0) {
    throw new CodalusError('no-runner', `Nothing ran. ${plan.problems.map(({ message }) => message).join(' ')}`);
  }
  return {
    commands: plan.steps.map(({ command }) => command),
    writable: [plan.scratch],
    async work(run, signal) {
      const finished = tests.start(plan, run, signal);
      const unsubscribe = tests.onStateChange((state) => request.onCounts(describeTestCounts(state)));
      const result = await finished.finally(unsubscribe);
      return { succeeded: result.outcome === 'passed', text: await reportOn(context, result) };
    },
  };
}
