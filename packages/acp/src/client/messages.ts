import { type AnyMessage, DEFAULT_MAX_MESSAGE_BYTES, type Stream } from '@agentclientprotocol/sdk';
import type { RunningProcess } from '@codalus/system';
import { readLines } from '@codalus/system';

interface Strays {
  /** A line of standard output that is no message. */
  onText(text: string): void;
  onTooLong(): void;
}

function messageIn(line: string): AnyMessage | undefined {
  // A wrapper script may leave a prompt or escape codes in front of the first message.
  const start = line.indexOf('{');
  try {
    const value = start < 0 ? undefined : JSON.parse(line.slice(start));
    return value?.jsonrpc === '2.0' ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The SDK's own stream answers a log line with a parse error and drops it, though it may be all that explains a failure. */
export function messageStream(program: RunningProcess, { onText, onTooLong }: Strays): Stream {
  let open = true;
  const readable = new ReadableStream<AnyMessage>({
    start(controller) {
      function take(line: string): void {
        const message = messageIn(line);
        if (message && open) controller.enqueue(message);
        else if (!message && line.trim()) onText(`${line}\n`);
      }
      const takeRest = readLines(program.stdout, { longest: DEFAULT_MAX_MESSAGE_BYTES, onLine: take, onTooLong });
      void program.exited.then(() => {
        takeRest();
        if (open) controller.close();
        open = false;
      });
    },
    cancel() {
      open = false;
    },
  });
  const writable = new WritableStream<AnyMessage>({
    write: (message) => void program.stdin.write(`${JSON.stringify(message)}\n`),
  });
  return { readable, writable };
}
