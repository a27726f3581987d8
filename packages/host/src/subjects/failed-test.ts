import type { ContextPart } from '@codalus/gate';
import { CodalusError } from '@codalus/protocol';
import type { HostContext } from '../context.ts';
import { testsPart } from '../parts/tests.ts';
import { briefOn } from '../test-reports/test-briefing.ts';

export async function gather(context: HostContext, id: string): Promise<ContextPart[]> {
  const test = (await context.use(testsPart)).record(id);
  if (test.state !== 'failed') throw new CodalusError('missing', "That test didn't fail in its last run.");
  const briefing = await briefOn(context, test);
  if (!briefing)
    throw new CodalusError('never-sent', 'That test is in a file that is never sent, so nothing was asked.');

  const { failure, frames, output, hidden } = briefing;
  const parts: ContextPart[] = [{ kind: 'output', label: 'Test failure', text: failure }];
  // The gate drops these, and so tells the user that something was held back.
  if (hidden.length > 0)
    parts.push({ kind: 'items', label: 'Message and values', items: hidden.map((path) => ({ path, text: '' })) });
  if (frames.length > 0) parts.push({ kind: 'items', label: 'Stack', items: frames });
  if (output.trim()) parts.push({ kind: 'output', label: 'Test output', text: output, folder: test.folder });
  return [...parts, { kind: 'file', path: test.path }];
}
