import { offerWaitingRules } from '@codalus/broker';
import type { AgentResult, AgentTurn, Prompt } from '@codalus/chat';
import { CodalusError, codeOf, displayPath, isInside, type StopReason } from '@codalus/protocol';
import { askAgent } from './asking.ts';
import type { Tally } from './exchange.ts';
import { explain } from './failures.ts';
import type { Keeper } from './keeper.ts';
import type { AgentParts } from './parts.ts';
import { isCommand } from './prompt.ts';
import type { Run } from './run.ts';

/** A program that keeps making hidden files would otherwise keep one question going for good. */
const MOST_RESTARTS = 5;
const MOST_NAMED = 5;

function tellOfUnsavedFiles({ workspace }: AgentParts, { plan }: Run, turn: AgentTurn): void {
  const unsaved = workspace.documents.unsaved().filter((path) => isInside(plan.folder, path));
  if (unsaved.length === 0) return;
  const names = unsaved.slice(0, MOST_NAMED).map((path) => displayPath(plan.folder, path));
  const list = names.join(', ') + (unsaved.length > MOST_NAMED ? ' and more' : '');
  turn.update({
    type: 'notice',
    text: `${plan.definition.title} reads the disk, which lacks your unsaved changes to ${list}.`,
  });
}

/** How far one question has come. */
interface Progress {
  tally: Tally;
  /** The agent's session that knows of the conversation. */
  session?: string;
  prompt?: Prompt;
  /** The sandbox has stopped a process that was working on it. */
  restarted: boolean;
}

async function attempt(parts: AgentParts, keeper: Keeper, turn: AgentTurn, progress: Progress): Promise<StopReason> {
  const run = await keeper.ready(turn, progress.session);
  await run.checkWalls();
  if (run.interruption()) throw run.interruption();
  const earlier = progress.prompt;
  if (!earlier) tellOfUnsavedFiles(parts, run, turn);
  // Whatever made the sandbox stop may also have hidden a file that went with the question.
  const prompt = earlier
    ? { ...earlier, context: await parts.gate.recheck(earlier.context.parts) }
    : await turn.clearPrompt(isCommand(run, turn) ? 0 : undefined);
  progress.prompt = prompt;
  progress.session = run.sessionId;
  return askAgent(parts, { ...progress, run, turn, prompt }).catch((error: unknown) => {
    if (codeOf(error) === 'hidden-file-changed') {
      const text = `${keeper.title()} was restarted, because ${Object(error).cause} changed, which the sandbox must keep from it.`;
      turn.update({ type: 'notice', text });
      progress.restarted = true;
    }
    throw error;
  });
}

/** Does `work` again each time that the sandbox has had to end the agent. */
async function despiteRestarts<T>(keeper: Keeper, turn: AgentTurn, work: () => Promise<T>): Promise<T> {
  for (let restarts = 0; ; restarts++) {
    try {
      return await work();
    } catch (error) {
      if (codeOf(error) !== 'hidden-file-changed') throw error;
      await keeper.stop();
      turn.signal.throwIfAborted();
      if (restarts < MOST_RESTARTS) continue;
      const why = `hidden files keep changing, last ${Object(error).cause}. If it holds nothing private, add it to ai.sandbox.buildOutput`;
      throw new CodalusError('hidden-file-changed', `${keeper.title()} was stopped, because ${why}.`);
    }
  }
}

/** Asks, and asks once more after a sign-in. */
async function converse(parts: AgentParts, keeper: Keeper, turn: AgentTurn): Promise<StopReason> {
  const progress: Progress = { tally: { usage: {}, steps: 0 }, session: turn.agentSession, restarted: false };

  async function ask(): Promise<StopReason> {
    // The wait for a consent or a download is no part of what the change card covers.
    await despiteRestarts(keeper, turn, () => keeper.ready(turn, progress.session));
    // One checkpoint spans the restarts. One that ended while the user's save was landing would take it for the agent's.
    const work = (): Promise<StopReason> => despiteRestarts(keeper, turn, () => attempt(parts, keeper, turn, progress));
    return parts.checkpoints.around(turn, work, turn.signal);
  }

  return ask().catch(async (error: unknown) => {
    if (codeOf(error) !== 'agent-sign-in' || !parts.hasWindow) throw error;
    // An agent reads its sign-in when it starts.
    await keeper.stop();
    if (!(await keeper.awaitSignIn(turn.signal))) throw error;
    return ask();
  });
}

/** The watcher would tell too, but after the change card, and not in every host. */
function reloadEditors({ workspace }: AgentParts): Promise<unknown> {
  return Promise.allSettled(workspace.documents.all().map((document) => document.checkDisk()));
}

export function createAnswering(parts: AgentParts, keeper: Keeper): (turn: AgentTurn) => Promise<AgentResult> {
  const declined = new Set<string>();
  return async (turn) => {
    turn.update({ type: 'author', name: keeper.title(), external: true });
    try {
      if (!(await parts.mayGoOn(turn))) return { stopReason: 'cancelled' };
      const stopReason = await converse(parts, keeper, turn).finally(() => {
        keeper.answered(turn);
        return reloadEditors(parts);
      });
      await offerWaitingRules(
        await parts.sandbox(),
        parts.workspace.folder,
        (request) => parts.approvals.ask(request, turn.signal, turn.conversation),
        declined,
      );
      return { stopReason };
    } catch (error) {
      throw await explain(parts.gate, error);
    }
  };
}
