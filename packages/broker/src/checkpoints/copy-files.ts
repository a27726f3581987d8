import { createHash, randomUUID } from 'node:crypto';
import { constants, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';

export interface CopyOrder {
  paths: string[];
  /** Where each copy goes, named by the hash of its bytes. */
  into: string;
}

/** A failure is plain data, since an error loses its code between threads. */
export type Copied = { hash: string; size: number } | { failure: { code?: string; message: string } };

const NO_FOLLOWING = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

/** Synchronous, because that is several times faster for small files. */
export function copyFiles({ paths, into }: CopyOrder): Copied[] {
  const temporary = `${into}/${randomUUID()}.tmp`;
  return paths.map((path) => {
    try {
      // The types name only the flags' letters.
      const bytes = readFileSync(path, { flag: NO_FOLLOWING as never });
      const hash = createHash('sha256').update(bytes).digest('hex');
      if (!existsSync(`${into}/${hash}`)) {
        writeFileSync(temporary, bytes, { mode: 0o600 });
        renameSync(temporary, `${into}/${hash}`);
      }
      return { hash, size: bytes.length };
    } catch (error) {
      rmSync(temporary, { force: true });
      const { code, message } = error as NodeJS.ErrnoException;
      return { failure: { code, message } };
    }
  });
}
