import { CodalusError, type CommandMode, codeOf, displayPath, messageOf } from '@codalus/protocol';
import { describeCommand } from '@codalus/system';
import { askUser, authorize, type Grant, obstacle, type Refusal, type Wish } from './authorize.ts';
import { type Delegated, type Delegation, startDelegated } from './delegated.ts';
import { type Declined, offerFixes, protectedWrite } from './denials.ts';
import { runJob } from './job.ts';
import { inShell } from './launch.ts';
import { sendableFilesIn } from './named-files.ts';
import { attemptResult, hasFailed, refusalResult, resultOf } from './results.ts';
import { type Session, startSession, type TerminalName } from './session.ts';
import type { Attempt, CommandCall, CommandResult, CommandSources, Job } from './types.ts';
import { offerWaitingRules } from './waiting-rules.ts';

/** The only way from a model to another program. A rejection means that nothing ran, and a model may be told it. */
export interface Commands {
  /** A line for the shell, in the open folder. An interactive or background one gets that terminal of the conversation. */
  run(command: string, mode: CommandMode, call: CommandCall): Promise<CommandResult>;
  runJob(job: Job, call: CommandCall): Promise<CommandResult>;
  /** For a script that the user has read and allowed: it runs unasked, and never outside the sandbox. */
  runReviewed(job: Job, shown: string, call: CommandCall): Promise<CommandResult>;
  /** For an agent that follows a command itself. It resolves once the command runs, and rejects if that was refused. */
  start(request: Delegation, call: CommandCall): Promise<Delegated>;
  /** Types into a terminal's program. It needs the same approval as a command. */
  sendInput(name: TerminalName, text: string, call: CommandCall): Promise<CommandResult>;
  /** What is new in a terminal, after waiting up to `milliseconds` for something to be. */
  readTerminal(name: TerminalName, milliseconds: number, call: CommandCall): Promise<CommandResult>;
  stopTerminal(name: TerminalName, call: CommandCall): Promise<CommandResult>;
  dispose(): Promise<void>;
}

interface Conversation {
  sessions: Map<TerminalName, Session>;
  declined: Declined;
}

/** A server is often silent for a while between its first lines and its address. */
const START_WAITS = {
  main: { milliseconds: 5000, pauseMilliseconds: 700 },
  background: { milliseconds: 10_000, pauseMilliseconds: 2000 },
};
const INPUT_WAIT = { milliseconds: 10_000, pauseMilliseconds: 1000 };

export function createCommands(sources: CommandSources): Commands {
  const { checkpoints, gate, processes, workspace } = sources;
  const conversations = new Map<string, Conversation>();
  const allSessions = (): Session[] => [...conversations.values()].flatMap(({ sessions }) => [...sessions.values()]);

  async function stopIfForbidden(): Promise<void> {
    const running = allSessions().filter((session) => session.isRunning());
    if (running.length > 0 && (await obstacle(sources))) await Promise.all(running.map((session) => session.stop()));
  }
  const secretsInFiles = new Set<string>();
  const subscriptions = [
    gate.onChanged(stopIfForbidden),
    workspace.trust.onChange(stopIfForbidden),
    gate.addSecrets(() => [...secretsInFiles]),
  ];

  function conversationOf({ turn, ended }: CommandCall): Conversation {
    // A subagent has terminals of its own, which end with it.
    const key = `${turn.conversation} ${turn.subagent ?? ''}`;
    const known = conversations.get(key);
    if (known) return known;
    const conversation: Conversation = { sessions: new Map(), declined: new Set() };
    conversations.set(key, conversation);
    ended.addEventListener('abort', async () => {
      await Promise.all([...conversation.sessions.values()].map((session) => session.close()));
      conversations.delete(key);
    });
    return conversation;
  }

  /** In a large folder the first checkpoint and sandbox take seconds, so they start meanwhile, and side by side. */
  async function authorizePreparing(wish: Wish, call: CommandCall): Promise<Grant | Refusal> {
    const refused = new AbortController();
    let permitted: Grant | Refusal = 'withdrawn';
    try {
      permitted = await authorize(sources, wish, call, (sandboxed) => {
        const signal = AbortSignal.any([call.signal, refused.signal]);
        checkpoints.prepare(signal);
        if (sandboxed) sources.sandbox.prepare(signal);
      });
      return permitted;
    } finally {
      if (typeof permitted === 'string') refused.abort();
    }
  }

  /** Asks, saves, checkpoints, runs, and offers the fix for what the sandbox blocked. Everything that runs passes here. */
  async function perform(
    wish: Wish,
    call: CommandCall,
    attempt: (sandboxed: boolean) => Promise<Attempt>,
  ): Promise<CommandResult> {
    const { declined } = conversationOf(call);
    const permitted = await authorizePreparing(wish, call);
    if (typeof permitted === 'string') return refusalResult(sources, permitted);
    const typed = wish.kind === 'input' ? wish.text : wish.command;
    const named = await sendableFilesIn(typed, (wish.kind === 'command' && wish.folder) || workspace.folder, gate);
    for (const secret of named.flatMap(({ secrets }) => secrets)) secretsInFiles.add(secret);

    async function tryWith(grant: Grant, notes: string[]): Promise<CommandResult> {
      call.onPhase?.('running');
      const result = await checkpoints.around(call.turn, () => attempt(grant.sandboxed), call.signal);
      const again = wish.kind === 'command' && !wish.reviewed && hasFailed(result);
      const cause = protectedWrite(result, grant);
      if (cause) notes.push(cause);
      const blocked = { command: wish.command, neverSent: grant.neverSent, denials: result.denials, cause, again };
      const fix = await offerFixes(sources, blocked, call, declined);
      if (again && fix !== 'unchanged') {
        const how = fix === 'allowed' ? 'allowed that' : 'chose to run it outside the sandbox';
        const note = `The sandbox blocked a first run. The user ${how}, and this is the next run.`;
        // If the next run never starts, this one still happened.
        return tryWith({ ...grant, sandboxed: fix === 'allowed' }, [note]).catch((error: unknown) =>
          attemptResult(
            sources,
            withNotes(result, [`It was not run again: ${messageOf(error)}`], false),
            grant.sandboxed,
          ),
        );
      }
      if (!call.signal.aborted)
        await offerWaitingRules(sources.sandbox, workspace.folder, (asked) => askUser(sources, asked, call), declined);
      return attemptResult(sources, withNotes(result, notes, fix === 'allowed'), grant.sandboxed);
    }

    const outcome = await tryWith(permitted, []).catch((error: unknown) => {
      if (call.signal.aborted && codeOf(error) === 'cancelled') return refusalResult(sources, 'withdrawn');
      throw error;
    });
    return { ...outcome, mentions: [...outcome.mentions, ...named.map(({ path }) => path)] };
  }

  /** Stop ends what the waiting call set going. */
  async function awaitSession(session: Session, wait: typeof INPUT_WAIT, call: CommandCall): Promise<Attempt> {
    await session.settle(wait, AbortSignal.any([call.signal, call.ended]));
    if (call.ended.aborted) await session.close();
    else if (call.signal.aborted) await session.stop();
    return session.report();
  }

  function runInTerminal(command: string, mode: CommandMode, call: CommandCall): Promise<CommandResult> {
    const name = mode === 'background' ? 'background' : 'main';
    const { sessions } = conversationOf(call);
    if (sessions.get(name)?.isRunning()) {
      throw new CodalusError('busy', `A command still runs in the ${name} terminal. Stop it first.`);
    }
    return perform({ kind: 'command', command, mode }, call, async (sandboxed) => {
      await sessions.get(name)?.close();
      if (call.signal.aborted) throw new CodalusError('cancelled', 'Cancelled.');
      const session = await startSession(sources, { command, name, sandboxed });
      sessions.set(name, session);
      // It goes on changing files after this call has returned.
      void checkpoints.around(call.turn, () => session.finished);
      return awaitSession(session, START_WAITS[name], call);
    });
  }

  /** Runs nothing new, so it needs no approval. */
  async function look(
    name: TerminalName,
    call: CommandCall,
    first: (session: Session) => Promise<void>,
  ): Promise<CommandResult> {
    const { sessions, declined } = conversationOf(call);
    const session = sessions.get(name);
    if (!session) {
      return resultOf(sources, { status: 'idle', summary: 'idle', text: `Nothing runs in the ${name} terminal.` });
    }
    await checkpoints.around(call.turn, () => first(session), call.signal);
    const result = await session.report();
    const blocked = { command: session.command, neverSent: [], denials: result.denials, again: false };
    const fix = await offerFixes(sources, blocked, call, declined);
    return attemptResult(sources, withNotes(result, [], fix === 'allowed'), session.sandboxed);
  }

  return {
    async run(command, mode, call) {
      if (mode !== 'once') return runInTerminal(command, mode, call);
      const shell = await inShell(processes, command, workspace.folder);
      // The transcript keeps the output, so the runner need not.
      const job: Job = { commands: [shell], work: async (run) => void (await run(shell, { limit: 1000 })) };
      return perform({ kind: 'command', command, mode }, call, (sandboxed) => runJob(sources, job, sandboxed, call));
    },
    runJob(job, call) {
      const lines = job.commands.map((each) => {
        const place = each.cwd === workspace.folder ? '' : `  # in ${displayPath(workspace.folder, each.cwd)}`;
        return describeCommand(each) + place;
      });
      const wish: Wish = { kind: 'command', command: lines.join('\n'), mode: 'once' };
      return perform(wish, call, (sandboxed) => runJob(sources, job, sandboxed, call));
    },
    runReviewed(job, shown, call) {
      const wish: Wish = { kind: 'command', command: shown, mode: 'once', reviewed: true };
      return perform(wish, call, () => runJob(sources, job, true, call));
    },
    start: (request, call) => startDelegated(sources, request, call, perform),
    async sendInput(name, text, call) {
      const session = conversationOf(call).sessions.get(name);
      if (!session?.isRunning()) throw new CodalusError('not-running', `Nothing runs in the ${name} terminal.`);
      return perform({ kind: 'input', text, command: session.command, sandboxed: session.sandboxed }, call, () => {
        if (call.signal.aborted) throw new CodalusError('cancelled', 'Cancelled.');
        // The Enter key sends a carriage return, which is all that a program in raw mode accepts.
        session.write(text.replace(/\r?\n/g, '\r'));
        return awaitSession(session, INPUT_WAIT, call);
      });
    },
    readTerminal: (name, milliseconds, call) =>
      look(name, call, (session) => session.settle({ ...INPUT_WAIT, milliseconds }, call.signal)),
    stopTerminal: (name, call) => look(name, call, (session) => session.interrupt()),
    async dispose() {
      for (const unsubscribe of subscriptions) unsubscribe();
      await Promise.all(allSessions().map((session) => session.close()));
    },
  };
}

function withNotes(attempt: Attempt, notes: string[], nowAllowed: boolean): Attempt {
  const allowed = nowAllowed ? ['The user has now allowed that, for commands started from here on.'] : [];
  return { ...attempt, notes: [...allowed, ...notes, ...attempt.notes] };
}
