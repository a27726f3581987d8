import { OUTPUT_LIMIT_CHARACTERS } from '@codalus/protocol';
import type { HostContext } from '../context.ts';

/** The text behind the Output panel. It lives in memory only. */
interface Output {
  append(channel: string, text: string): void;
  clear(channel: string): void;
  read(channel: string): string;
  channels(): string[];
}

const BATCH_MILLISECONDS = 30;

function keepTail(text: string): string {
  // Trimming only at twice the limit keeps a flood of small writes linear.
  return text.length > 2 * OUTPUT_LIMIT_CHARACTERS ? text.slice(-OUTPUT_LIMIT_CHARACTERS) : text;
}

export function outputPart(context: HostContext): Output {
  const announced = new Map([['Codalus', '']]);
  const waiting = new Map<string, string>();
  let timer: NodeJS.Timeout | undefined;

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    for (const [channel, text] of waiting) {
      announced.set(channel, keepTail((announced.get(channel) ?? '') + text));
      context.emit('output', 'appended', { channel, text });
    }
    waiting.clear();
  }

  context.onDispose(flush);
  return {
    append(channel, text) {
      waiting.set(channel, keepTail((waiting.get(channel) ?? '') + text));
      timer ??= setTimeout(flush, BATCH_MILLISECONDS);
    },
    clear(channel) {
      waiting.delete(channel);
      announced.set(channel, '');
      context.emit('output', 'cleared', { channel });
    },
    read(channel) {
      flush();
      return (announced.get(channel) ?? '').slice(-OUTPUT_LIMIT_CHARACTERS);
    },
    channels: () => [...new Set([...announced.keys(), ...waiting.keys()])],
  };
}
