import { open } from 'node:fs/promises';
import { StringDecoder } from 'node:string_decoder';
import type { TestFailure } from '@codalus/protocol';
import { createQueue } from '@codalus/system';
import * as z from 'zod';
import { optional } from '../lenient.ts';
import type { Report } from './adapter.ts';
import { framesInStack } from './frames.ts';

const POLL_MILLISECONDS = 80;
const CHUNK_BYTES = 2 ** 17;
const LONGEST_LINE = 50_000_000;

const position = optional(z.int().positive());
const text = optional(z.string());

const failure = z
  .object({
    message: z.string(),
    expected: text,
    actual: text,
    frames: optional(z.array(z.object({ name: text, path: text, line: position, column: position }))),
    stack: text,
  })
  .transform(({ frames, stack, ...rest }): TestFailure => ({ ...rest, frames: frames ?? framesInStack(stack ?? '') }));

const reportLine = z.union([
  z.object({
    path: z.string(),
    names: z.array(z.string()).max(100),
    state: z.enum(['running', 'passed', 'failed', 'skipped']),
    group: z.boolean().optional(),
    provisional: z.boolean().optional(),
    line: position,
    milliseconds: optional(z.number().min(0)),
    failures: z.array(failure).optional(),
    output: text,
  }),
  z.object({ problem: z.string() }),
  z.object({ end: z.literal(true) }),
]);

/** Undefined for a line that isn't JSON. */
export function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/**
 * Makes the file that a reporter appends to, and passes its results on as they come. The function that it returns
 * reads the rest, and says whether the reporter got to its end.
 */
export async function followReport(path: string, report: Report): Promise<() => Promise<boolean>> {
  // Held open, so that a link which the tests put in its place is never followed.
  const file = await open(path, 'wx+');
  const buffer = Buffer.alloc(CHUNK_BYTES);
  const decoder = new StringDecoder();
  const inTurn = createQueue();
  let unfinished = '';
  let complete = false;

  function take(written: string): void {
    const line = reportLine.safeParse(parseJson(written)).data;
    if (!line) return;
    if ('end' in line) complete = true;
    else if ('problem' in line) report.problem(line.problem);
    else report.result(line);
  }

  async function readOn(): Promise<void> {
    for (;;) {
      const { bytesRead } = await file.read(buffer);
      if (bytesRead === 0) return;
      const lines = decoder.write(buffer.subarray(0, bytesRead)).split('\n');
      lines[0] = unfinished.length > LONGEST_LINE ? unfinished : unfinished + lines[0];
      unfinished = lines.pop() ?? '';
      for (const line of lines) take(line);
    }
  }

  // The last reading reports a failure.
  const timer = setInterval(() => inTurn(readOn).catch(() => {}), POLL_MILLISECONDS);
  return async () => {
    clearInterval(timer);
    await inTurn(readOn).finally(() => file.close());
    return complete;
  };
}
