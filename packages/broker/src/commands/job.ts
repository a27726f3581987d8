import { CodalusError, messageOf } from '@codalus/protocol';
import { type Command, describeCommand, type RunOptions, type RunResult } from '@codalus/system';
import type { Denial } from '@codalus/system/sandbox';
import { holdsMet } from './denials.ts';
import { prepare } from './launch.ts';
import { clearOutput, createTranscript, showLive } from './output.ts';
import type { Attempt, CommandCall, CommandSources, Job } from './types.ts';

const identityOf = (command: Command): string => JSON.stringify([command.cwd, command.program, command.args ?? []]);

/** Runs a job's programs on pipes, each in its own sandbox. Together they get the time limit. */
export async function runJob(
  sources: CommandSources,
  job: Job,
  sandboxed: boolean,
  call: CommandCall,
): Promise<Attempt> {
  const { gate, processes, workspace } = sources;
  const approved = new Set(job.commands.map(identityOf));
  const transcript = createTranscript();
  const live = showLive(gate, transcript.lines, call.onOutput);
  const halt = new AbortController();
  const signal = AbortSignal.any([call.signal, halt.signal]);
  const denials = new Map<string, Denial>();
  const notes = new Set<string>();
  let timeLeft = workspace.settings.get('ai.agent.commandTimeoutSeconds') * 1000;
  let last: RunResult | undefined;
  const held = sandboxed ? sources.edits.closedTo(call.turn) : [];
  const frozen = [...new Set(held.map(({ path }) => path))];

  async function run(command: Command, options: RunOptions): Promise<RunResult> {
    // A build is planned again when it starts, from files that may have changed since the approval.
    if (!approved.has(identityOf(command))) {
      throw new CodalusError('not-approved', `${describeCommand(command)} was not part of what was approved.`);
    }
    const box = await prepare(sources, command, { sandboxed, terminal: false, writable: job.writable, frozen });
    const began = performance.now();
    try {
      last = await processes.run(box.command, {
        ...options,
        signal: AbortSignal.any([options.signal ?? signal, box.stopped]),
        timeoutMilliseconds: Math.max(1, timeLeft),
        onOutput(text, stream) {
          transcript.append(text, stream);
          live.changed();
          options.onOutput?.(text, stream);
        },
      });
      timeLeft -= performance.now() - began;
      if (box.stopped.aborted) {
        last = { ...last, stopped: 'cancelled' };
        notes.add(messageOf(box.stopped.reason));
      }
      if (last.stopped) halt.abort();
      for (const note of box.notes) notes.add(note);
      for (const denial of await box.denials(transcript.whole())) denials.set(denial.message, denial);
      return last;
    } finally {
      await box.dispose();
    }
  }

  try {
    const told = await job.work(run, signal);
    const interrupted =
      last?.stopped === 'timeout' ? 'timeout' : last?.stopped || signal.aborted ? 'stopped' : undefined;
    const met = holdsMet(held, workspace.folder, transcript.whole());
    return {
      status: interrupted ?? 'exited',
      exit: told ? { code: told.succeeded ? 0 : last?.code || 1 } : last,
      output: await clearOutput(gate, told?.text ?? transcript.whole()),
      denials: [...denials.values()],
      notes: [...notes, ...met],
      metHold: met.length > 0,
    };
  } finally {
    live.close();
  }
}
