import { codeOf, messageOf } from '@codalus/protocol';
import { stateFile, statePath } from '@codalus/system';
import * as z from 'zod';
import { loadTextFile, type TextFile } from './text-file.ts';

/** The encodings that the user picked for files whose bytes don't say, so that they are asked once. */
export interface ChosenEncodings {
  /** Reads a file as its bytes say, and only where that fails, in the encoding that was chosen for it. */
  load(path: string): Promise<TextFile>;
  note(path: string, encoding: string): void;
  paths(): Promise<string[]>;
  /** Resolves once every note is stored. */
  flush(): Promise<void>;
}

const MOST_FILES = 500;
const format = { version: 1, schema: z.record(z.string(), z.string()), empty: {} };

export function createChosenEncodings(userDataDir: string, warn: (message: string) => void): ChosenEncodings {
  const file = stateFile<Record<string, string>>(statePath(userDataDir, 'encodings.json'), format);
  const read = (): Promise<Record<string, string>> => file.read().catch(() => ({}));

  async function loadAsChosen(path: string): Promise<TextFile | undefined> {
    const encoding = (await read())[path];
    if (encoding === undefined) return undefined;
    const loaded = await loadTextFile(path, { before: { encoding } }).catch(() => undefined);
    return loaded?.undecodable ? undefined : loaded;
  }

  return {
    async load(path) {
      try {
        const loaded = await loadTextFile(path);
        return (loaded.undecodable && (await loadAsChosen(path))) || loaded;
      } catch (error) {
        const chosen = codeOf(error) === 'binary' && (await loadAsChosen(path));
        if (chosen) return chosen;
        throw error;
      }
    },
    note(path, encoding) {
      const withNote = ({ [path]: _, ...others }: Record<string, string>): Record<string, string> =>
        Object.fromEntries([...Object.entries(others), [path, encoding]].slice(-MOST_FILES));
      file.update(withNote).catch((error) => warn(messageOf(error)));
    },
    paths: async () => Object.keys(await read()),
    async flush() {
      await read();
    },
  };
}
