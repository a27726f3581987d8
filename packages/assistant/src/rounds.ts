import { type Cleared, cleared, type Gate, type LeftOutPart } from '@codalus/gate';
import { labelOf, type Round } from '@codalus/protocol';
import type { ToolCall } from '@codalus/providers';

export interface AnsweredCall extends ToolCall<Cleared> {
  result: Cleared;
  failed: boolean;
  sources: readonly string[];
}

/** A round, past the gate as it is now. */
export interface Reply {
  text: Cleared;
  replay?: string;
  calls: AnsweredCall[];
  note?: Cleared;
}

export const WITHHELD = cleared`(This answer is left out: it may quote a file that is no longer shared.)`;
const RESULT_WITHHELD = cleared`(This result is left out: it may quote a file that is no longer shared.)`;

/** The files that these rounds quote, and that may not go now. */
export async function hiddenSources(
  gate: Gate,
  folder: string | undefined,
  rounds: readonly Round[],
): Promise<LeftOutPart[]> {
  const paths = [...new Set(rounds.flatMap(({ calls }) => calls.flatMap(({ sources }) => sources)))];
  const verdicts = await gate.judgeAll(paths);
  return paths.flatMap((path, index) => {
    const verdict = verdicts[index];
    return verdict?.sent ? [] : { kind: 'file', label: labelOf(folder, path), path, reason: verdict?.reason ?? '' };
  });
}

interface Withdrawals {
  /** What went with the question, and may not go now. */
  attached: readonly string[];
  hidden: ReadonlySet<string>;
}

async function recheckRound(gate: Gate, round: Round, hidden: ReadonlySet<string>, mayQuote: boolean): Promise<Reply> {
  // These texts have passed the gate, or a model wrote them from such texts. Only a newly known secret changes them.
  const again = async (text: string): Promise<Cleared> => (await gate.clearAnswer(text)).text;
  const calls = await Promise.all(
    round.calls.map(async ({ id, name, sources, failed, ...call }): Promise<AnsweredCall> => {
      const isHidden = sources.some((path) => hidden.has(path));
      const [input, result] = await Promise.all([
        isHidden || mayQuote ? cleared`{}` : again(call.arguments),
        isHidden ? RESULT_WITHHELD : again(call.result),
      ]);
      return { id, name, arguments: input, result, failed, sources };
    }),
  );
  const text = mayQuote && round.text.trim() !== '' ? WITHHELD : await again(round.text);
  // What is replayed holds the model's own words, so it goes only while they may go unchanged.
  const isUnchanged =
    text === round.text && calls.every((call, index) => call.arguments === round.calls[index]?.arguments);
  const note = round.note ? await again(round.note) : undefined;
  return { text, calls, note, replay: isUnchanged && !mayQuote ? round.replay : undefined };
}

/** One turn's replies and results. A reply that was written with a withdrawn file in view goes without its words. */
export async function recheckRounds(
  gate: Gate,
  rounds: readonly Round[],
  { attached, hidden }: Withdrawals,
): Promise<Reply[]> {
  const gone = new Set(attached);
  const replies = rounds.map((round) => {
    const mayQuote = [...gone].some((path) => !round.without.includes(path));
    for (const path of round.calls.flatMap(({ sources }) => sources)) if (hidden.has(path)) gone.add(path);
    return recheckRound(gate, round, hidden, mayQuote);
  });
  return Promise.all(replies);
}
