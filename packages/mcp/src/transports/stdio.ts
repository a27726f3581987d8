import type { Command, Processes, RunningProcess } from '@codalus/system';
import { readLines } from '@codalus/system';
import { deserializeMessage, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';

interface ProgramTransport extends Transport {
  /** Why the program is gone, unless `close` ended it. */
  ending(): string | undefined;
}

interface ProgramOptions {
  processes: Processes;
  log(text: string): void;
}

const LONGEST_MESSAGE = 32_000_000;
const CACHE_ADVICE =
  "An interrupted download has damaged npm's cache. Delete the _npx folder that the log names, then restart the server.";

function messageIn(line: string): JSONRPCMessage | undefined {
  // A wrapper script may leave a prompt or escape codes in front of the first message.
  const start = line.indexOf('{');
  try {
    return start < 0 ? undefined : deserializeMessage(line.slice(start));
  } catch {
    return undefined;
  }
}

/** The SDK's own transport ends the first process only, which under `npx` leaves the server running. */
export function programTransport(command: Command, { processes, log }: ProgramOptions): ProgramTransport {
  const closing = new AbortController();
  let starting: Promise<RunningProcess> | undefined;
  let ending: string | undefined;

  function take(line: string): void {
    if (closing.signal.aborted) return;
    const message = messageIn(line);
    if (message) transport.onmessage?.(message);
    else if (line.trim()) log(`${line}\n`);
  }

  function onTooLong(): void {
    if (closing.signal.aborted) return;
    ending = 'It sent a message of over 32 MB, and was stopped.';
    closing.abort();
  }

  const transport: ProgramTransport = {
    ending: () => ending,
    async start() {
      starting = processes.start(command, { signal: closing.signal, onStderr: log });
      const program = await starting;
      const takeRest = readLines(program.stdout, { longest: LONGEST_MESSAGE, onLine: take, onTooLong });
      void program.exited.then(({ code, signal }) => {
        takeRest();
        const how = code === null ? `It was ended by ${signal}.` : `It ended with exit code ${code}.`;
        const damaged = /ENOTEMPTY[^\n]*_npx/.test(program.stderrText());
        if (!closing.signal.aborted) ending = damaged ? `${how} ${CACHE_ADVICE}` : how;
        transport.onclose?.();
      });
    },
    async send(message) {
      (await starting)?.stdin.write(serializeMessage(message));
    },
    async close() {
      closing.abort();
      await (await starting?.catch(() => undefined))?.stop();
    },
  };
  return transport;
}
