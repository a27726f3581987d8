import { displayPath } from '@codalus/protocol';
import type { Workspace } from '@codalus/workspace';
import type { Redacted } from '../redaction/index.ts';
import { findRemembered, findWhole } from '../redaction/remembered.ts';
import { hiddenLines } from '../redaction/spans.ts';
import type { Redactor } from './redactor.ts';

interface Memory {
  values: string[];
  /** Which of the file's saved versions has been looked at. */
  saved?: { stamp: string; learning: Promise<void> };
}

const SHORTEST = 4;
const MOST_IN_A_FILE = 500;

function learn(memory: Memory, text: string, redacted: Redacted): void {
  const lines = hiddenLines(text, redacted.spans);
  const hidden = lines
    .slice(0, MOST_IN_A_FILE)
    .filter((line) => line.length >= SHORTEST && findWhole(redacted.text, line).length === 0);
  memory.values = [...new Set([...hidden, ...memory.values])].slice(0, MOST_IN_A_FILE);
}

/**
 * Many secrets are told only by the name before them, which is gone for a moment while it is retyped. So what was
 * hidden in a file that is being edited, or in its saved version, stays hidden in that file.
 */
export function remembering(redactor: Redactor, { folder, documents }: Workspace): Redactor {
  const memories = new Map<string, Memory>();

  return async (text, options) => {
    const { path } = options;
    if (path === undefined) return redactor(text, options);
    const edited = documents.all().find((each) => each.state().dirty && displayPath(folder, each.path) === path);
    const isTyped = edited?.text() === text;
    const memory = memories.get(path) ?? { values: [] };
    const plain = await redactor(text, options);

    if (edited) {
      memories.set(path, memory);
      const { stamp } = edited.state();
      if (memory.saved?.stamp !== stamp) {
        const learning = documents.readDisk(edited.path).then(
          async (saved) => learn(memory, saved, await redactor(saved, options)),
          // It is new, or its file is gone.
          () => {},
        );
        memory.saved = { stamp, learning };
      }
      await memory.saved.learning;
      if (isTyped) learn(memory, text, plain);
    }
    const remembered = memory.values.filter((value) => findRemembered(plain.text, [value]).length > 0);
    return remembered.length > 0 ? redactor(text, { ...options, remembered }) : plain;
  };
}
