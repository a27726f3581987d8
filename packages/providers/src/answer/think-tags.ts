import type { ModelEvent } from '../model.ts';

export type TextEvent = Extract<ModelEvent, { type: 'text' | 'reasoning' | 'text-was-reasoning' }>;

/** Splits the reasoning that some models write at the start of their text from the answer that follows. */
interface ThinkTagSplitter {
  push(text: string): TextEvent[];
  /** The server sends reasoning by itself, so a closing tag in the text is just text. */
  reasoningIsSeparate(): void;
  /** Releases what was held back in case it began a tag. */
  end(): TextEvent[];
}

const TAGS = [
  { open: '<think>', close: '</think>' },
  { open: '[THINK]', close: '[/THINK]' },
];

/** Where the chat template writes the opening tag, only this arrives. */
const LONE_CLOSE = '</think>\n';

/** The length of the longest end of `text` that could be the start of `tag`. */
function overlap(text: string, tag: string): number {
  let length = Math.min(text.length, tag.length - 1);
  while (length > 0 && !text.endsWith(tag.slice(0, length))) length--;
  return length;
}

/** Whether a tag that follows this text is being quoted, rather than ending the reasoning. */
function quotesTag(before: string): boolean {
  return before.includes('<think>') || (before.match(/`+|~{3,}/g)?.length ?? 0) % 2 === 1;
}

export function createThinkTagSplitter(): ThinkTagSplitter {
  let state: 'start' | 'thinking' | 'gap' | 'watching' | 'answer' = 'start';
  let close = '';
  let held = '';
  let watched = '';
  let separate = false;
  let events: TextEvent[] = [];

  function release(type: 'text' | 'reasoning', length: number): void {
    const text = held.slice(0, length);
    held = held.slice(length);
    if (state === 'watching') watched += text;
    if (text) events.push({ type, text });
  }

  function start(): void {
    const text = held.trimStart();
    const tag = TAGS.find(({ open }) => text.startsWith(open));
    if (tag) {
      held = text.slice(tag.open.length);
      close = tag.close;
      state = 'thinking';
    } else if (!TAGS.some(({ open }) => open.startsWith(text))) state = 'watching';
  }

  function think(): void {
    const found = held.indexOf(close);
    release('reasoning', found < 0 ? held.length - overlap(held, close) : found);
    if (found < 0) return;
    held = held.slice(close.length);
    state = 'gap';
  }

  function watch(): void {
    const found = held.indexOf(LONE_CLOSE);
    release('text', found < 0 ? held.length - overlap(held, LONE_CLOSE) : found);
    if (found < 0) return;
    state = separate || quotesTag(watched) ? 'answer' : 'gap';
    if (state === 'answer') return;
    held = held.slice(LONE_CLOSE.length);
    if (watched) events.push({ type: 'text-was-reasoning' });
  }

  function skipGap(): void {
    // Blank lines go, but the first line keeps its indentation.
    held = held.replace(/^\s*\n/, '');
    if (held.trim()) state = 'answer';
  }

  function take(): TextEvent[] {
    const taken = events;
    events = [];
    return taken;
  }

  return {
    push(text) {
      held += text;
      // Blank space decides nothing here, and a model that writes it without end would have it all read each time.
      if ((state === 'start' || state === 'gap') && !text.trim()) return [];
      if (state === 'start') start();
      if (state === 'thinking') think();
      if (state === 'watching') watch();
      if (state === 'gap') skipGap();
      if (state === 'answer') release('text', held.length);
      return take();
    },
    reasoningIsSeparate() {
      separate = true;
    },
    end() {
      if (state === 'gap') skipGap();
      release(state === 'thinking' ? 'reasoning' : 'text', held.length);
      return take();
    },
  };
}
