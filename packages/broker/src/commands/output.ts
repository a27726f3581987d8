import type { Gate } from '@codalus/gate';
import { createBoundedText } from '@codalus/system';
import type { CommandOutput } from './types.ts';

/** Far more than a model is given, so that the cut which it sees is made after redaction. */
const READ_CHARACTERS = 400_000;
const MODEL_CHARACTERS = 20_000;
const LIVE_CHARACTERS = 1500;
const LIVE_MILLISECONDS = 400;
const CUT_LINE = /^\[(\d+) characters left out\]$/m;

/** A program's two streams as one text, in bounded memory. */
interface Transcript {
  append(text: string, stream: 'stdout' | 'stderr'): void;
  /** Whole lines only: an unfinished one may end in half a secret. */
  lines(): string;
  /** With the unfinished lines, for when the program has ended. */
  whole(): string;
}

export function createTranscript(): Transcript {
  const kept = createBoundedText(READ_CHARACTERS);
  // Streams are joined by whole lines, so that one stream never lands inside a secret that the other is writing.
  const unfinished = { stdout: createBoundedText(READ_CHARACTERS), stderr: createBoundedText(READ_CHARACTERS) };
  return {
    append(text, stream) {
      const end = text.lastIndexOf('\n') + 1;
      if (end > 0) {
        kept.append(unfinished[stream].text() + text.slice(0, end));
        unfinished[stream] = createBoundedText(READ_CHARACTERS);
      }
      unfinished[stream].append(text.slice(end));
    },
    lines: kept.text,
    whole: () => kept.text() + [unfinished.stdout.text(), unfinished.stderr.text()].filter(Boolean).join('\n'),
  };
}

/** Removes escapes and messages about never-sent files, and redacts. Nothing is cut yet. */
export async function clearOutput(gate: Gate, text: string): Promise<CommandOutput> {
  const { parts, leftOut } = await gate.clearContext(
    [{ kind: 'output', label: 'Output', text }],
    Number.MAX_SAFE_INTEGER,
  );
  const [part] = parts;
  return {
    text: part?.text ?? `[The output was left out: ${leftOut[0]?.reason}]`,
    mentions: part?.mentions ?? [],
    dropped: text.length > READ_CHARACTERS / 2 ? Number(CUT_LINE.exec(text)?.[1] ?? 0) : 0,
  };
}

/** The start and the end, and how much is missing between them. */
export function cutForModel({ text, dropped }: CommandOutput): string {
  const cut = createBoundedText(MODEL_CHARACTERS);
  cut.append(text);
  if (!cut.truncated()) return text;
  return cut.text().replace(CUT_LINE, (_line, count) => `[${Number(count) + dropped} characters left out]`);
}

interface LiveOutput {
  changed(): void;
  close(): void;
}

/** Shows the end of a growing output, a few times a second at most. Each time all of it is redacted first. */
export function showLive(gate: Gate, read: () => string, show: ((text: string) => void) | undefined): LiveOutput {
  let timer: NodeJS.Timeout | undefined;
  let stale = false;
  let closed = !show;

  async function refresh(): Promise<void> {
    stale = false;
    const { text } = await clearOutput(gate, read());
    if (closed) return;
    const end = text.slice(-LIVE_CHARACTERS);
    if (text) show?.(end === text ? text : end.slice(end.indexOf('\n') + 1) || end);
    timer = undefined;
    if (stale) changed();
  }

  function changed(): void {
    stale = true;
    // The result is cleared on its own, and reports what is wrong.
    if (!closed) timer ??= setTimeout(() => refresh().catch(() => {}), LIVE_MILLISECONDS);
  }

  return {
    changed,
    close() {
      closed = true;
      clearTimeout(timer);
    },
  };
}
