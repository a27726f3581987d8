import type { Cleared, ClearedPart, Gate, LeftOutPart, SentPart } from '@codalus/gate';
import { answerText, isInHistory, questionForModel, type Round, type Turn } from '@codalus/protocol';
import { hiddenSources, type Reply, recheckRounds } from './rounds.ts';

/** A question and all that came of it, past the gate as it is now. */
export interface Exchange extends Pick<Recorded, 'turn' | 'steers' | 'from'> {
  question: Cleared;
  parts: ClearedPart[];
  /** Parts that went with the question then, and may not go now. */
  withdrawn: LeftOutPart[];
  replies: Reply[];
}

/** What the history keeps of a turn. */
export interface Recorded {
  /** Its number in the conversation. */
  turn: number;
  question: string;
  steers?: boolean;
  /** The conversation whose message it answers. */
  from?: string;
  attachments: readonly SentPart[];
  rounds: readonly Round[];
  /** Its answer is not from a model that saw only cleared text. */
  external?: boolean;
}

const INTERRUPTED = 'The editor was closed during that work. Steps that are not shown above may have had effects.';

function roundsOf(turn: Turn<SentPart>): Round[] {
  const rounds = turn.rounds ?? [{ text: answerText(turn), calls: [], without: [] }];
  if (turn.ending?.stopReason !== 'interrupted' || !turn.agentMode) return rounds;
  return [...rounds, { text: '', calls: [], without: [], note: INTERRUPTED }];
}

export function recordsOf(turns: readonly Turn<SentPart>[]): Recorded[] {
  return turns.flatMap((each, turn) => {
    const { steers, from, external, context } = each;
    if (!isInHistory(each)) return [];
    const question = each.preset ?? questionForModel(each.question, from);
    return { turn, question, steers, from, external, attachments: context?.attachments ?? [], rounds: roundsOf(each) };
  });
}

/** The gate hands a part's other fields back, so this says which turn each one came from. */
type Numbered<Part> = Part & { turn: number };

interface History {
  exchanges: Exchange[];
  /** The files that earlier parts and results came from, and that may not go now. */
  hidden: LeftOutPart[];
}

function redacted(gate: Gate, rounds: readonly Round[]): Promise<Round[]> {
  return Promise.all(rounds.map(async (round) => ({ ...round, text: (await gate.clear(round.text)).text })));
}

/** While the rules and the known secrets stay the same, so does the result, and each request extends the last. */
export async function recheckHistory(
  gate: Gate,
  folder: string | undefined,
  turns: readonly Recorded[],
): Promise<History> {
  const [context, sources] = await Promise.all([
    gate.recheck(turns.flatMap(({ attachments }, turn) => attachments.map((part) => ({ ...part, turn })))),
    hiddenSources(
      gate,
      folder,
      turns.flatMap(({ rounds }) => rounds),
    ),
  ]);
  const kept = turns.map((): ClearedPart[] => []);
  for (const part of context.parts) kept[(part as Numbered<ClearedPart>).turn]?.push(part);

  const exchanges = await Promise.all(
    turns.map(async ({ turn, steers, from, question, attachments, rounds, external }, index): Promise<Exchange> => {
      const parts = kept[index] ?? [];
      const gone = context.leftOut.filter(
        ({ label }) => parts.length < attachments.length && attachments.some((part) => part.label === label),
      );
      const withdrawals = { attached: gone.map(keyOf), hidden: new Set(sources.map(keyOf)) };
      const [asked, replies] = await Promise.all([
        gate.clear(question),
        recheckRounds(gate, external ? await redacted(gate, rounds) : rounds, withdrawals),
      ]);
      const quoted = new Set(rounds.flatMap(({ calls }) => calls.flatMap((call) => call.sources)));
      const withdrawn = [...gone, ...sources.filter((source) => quoted.has(keyOf(source)))];
      return { turn, steers, from, question: asked.text, parts, withdrawn, replies };
    }),
  );
  return { exchanges, hidden: [...context.leftOut, ...sources] };
}

export function keyOf({ path, label }: LeftOutPart): string {
  return path ?? label;
}
