import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, readFile, rm, utimes } from 'node:fs/promises';
import { CodalusError, joinPath } from '@codalus/protocol';
import { explained, statePath, targetAt, unlessMissing, writeAtomically } from '@codalus/system';
import type { Workspace } from '@codalus/workspace';

export interface SavedFile {
  id: string;
  /** In bytes. */
  size: number;
  /** When it was last written or opened. */
  used: number;
}

/** The files of one folder's saved conversations, which only the user can read. Nothing is made before the first write. */
export interface Store {
  /** The one used last comes first. */
  files(): Promise<SavedFile[]>;
  read(id: string): Promise<{ content: string; size: number }>;
  /** Writes a whole file, and gives it. If `over` is given and still as it was, that one is replaced; else a new one is made. */
  write(id: string, content: string, over?: Place): Promise<Place>;
  /** Gives nothing, and writes nothing, if the file is gone or another window has added to it. */
  append(place: Place, lines: string): Promise<Place | undefined>;
  touch(id: string): Promise<void>;
  remove(id: string): Promise<void>;
}

/** A file, and its size when this window last read or wrote it. */
export type Place = Pick<SavedFile, 'id' | 'size'>;

const NAME = /^([\w-]{1,64})\.jsonl$/;
const LINE_FEED = 10;

export function createStore({ userDataDir, key }: Pick<Workspace, 'userDataDir' | 'key'>): Store {
  const folder = statePath(userDataDir, `conversations/${key}`);
  const gone = (): CodalusError => new CodalusError('no-conversation', 'That conversation is no longer there.');

  function pathOf(id: string): string {
    if (NAME.test(`${id}.jsonl`)) return joinPath(folder, `${id}.jsonl`);
    throw gone();
  }

  async function fileOf(id: string): Promise<SavedFile | undefined> {
    const found = await targetAt(pathOf(id));
    return found?.isFile() ? { id, size: found.size, used: found.mtimeMs } : undefined;
  }

  async function append({ id, size }: Place, lines: string): Promise<Place | undefined> {
    if ((await fileOf(id))?.size !== size) return undefined;
    const file = await open(pathOf(id), 'a+', 0o600);
    try {
      const { buffer } = await file.read(Buffer.alloc(1), 0, 1, Math.max(0, size - 1));
      const bytes = Buffer.from(buffer[0] === LINE_FEED ? lines : `\n${lines}`);
      await file.appendFile(bytes);
      return { id, size: size + bytes.length };
    } finally {
      await file.close();
    }
  }

  async function write(wanted: string, content: string, over?: Place): Promise<Place> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const isFree = (await fileOf(over?.id ?? wanted))?.size === over?.size;
    const id = isFree ? (over?.id ?? wanted) : randomUUID();
    await writeAtomically(pathOf(id), content, { mode: 0o600 });
    return { id, size: Buffer.byteLength(content) };
  }

  return {
    async files() {
      const names = await explained('read', folder, () => unlessMissing(readdir(folder)));
      const ids = (names ?? []).flatMap((name) => NAME.exec(name)?.[1] ?? []);
      const files = await Promise.all(ids.map(fileOf));
      return files.filter((file) => file !== undefined).sort((one, other) => other.used - one.used);
    },
    async read(id) {
      const bytes = await explained('read', pathOf(id), () => unlessMissing(readFile(pathOf(id))));
      if (!bytes) throw gone();
      return { content: bytes.toString(), size: bytes.length };
    },
    write: (id, content, over) => explained('write', pathOf(id), () => write(id, content, over)),
    append: (place, lines) => explained('write', pathOf(place.id), () => append(place, lines)),
    touch: (id) => utimes(pathOf(id), new Date(), new Date()).catch(() => {}),
    remove: (id) => explained('delete', pathOf(id), () => rm(pathOf(id), { force: true })),
  };
}
