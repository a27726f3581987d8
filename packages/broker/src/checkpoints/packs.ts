import { randomUUID } from 'node:crypto';
import { type FileHandle, open, readdir, rename, rm, utimes } from 'node:fs/promises';
import { joinPath } from '@codalus/protocol';
import { unlessMissing } from '@codalus/system';
import type { Span } from './read-files.ts';

/**
 * Many copies in one file, which never changes: their count, the hash and size of each, and then their bytes.
 * Making a file for each copy takes several times as long as reading and hashing it.
 */
export interface Pack {
  path: string;
  /** When its copies were made. */
  time: number;
  size: number;
  copies: Span[];
}

/** The packs in one folder, which other windows add to and take from as well. */
export interface Packs {
  all(): Pack[];
  bytes(): number;
  has(hash: string): boolean;
  /** Takes in what has come and gone on disk. */
  refresh(): Promise<void>;
  add(bytes: Uint8Array, copies: readonly Span[], time?: number): Promise<void>;
  /** What stands in the copy's place, unchecked. */
  read(hash: string): Promise<Buffer | undefined>;
  /** Replaces a pack with one that holds only `kept`. */
  reduce(pack: Pack, kept: readonly Span[]): Promise<void>;
  /** Removes a copy that has turned out damaged. */
  discard(hash: string): Promise<void>;
}

const [NUMBER_BYTES, HASH_BYTES] = [4, 32];
const ROW_BYTES = HASH_BYTES + NUMBER_BYTES;
const rowStart = (row: number): number => NUMBER_BYTES + row * ROW_BYTES;

async function withFile<T>(opening: Promise<FileHandle>, use: (file: FileHandle) => Promise<T>): Promise<T> {
  const file = await opening;
  return use(file).finally(() => file.close());
}

async function bytesAt(file: FileHandle, start: number, size: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(size), 0, size, start);
  return buffer.subarray(0, bytesRead);
}

const readPart = (path: string, start: number, size: number): Promise<Buffer | undefined> =>
  unlessMissing(withFile(open(path), (file) => bytesAt(file, start, size)));

/** Where the copies lie in a pack that holds them in this order, and where it ends. */
function layOut(rows: readonly Omit<Span, 'start'>[]): Pick<Pack, 'copies' | 'size'> {
  let end = rowStart(rows.length);
  const copies = rows.map(({ hash, size }) => {
    end += size;
    return { hash, start: end - size, size };
  });
  return { copies, size: end };
}

/** One that is damaged, or still being written, holds no copies. */
function readPack(path: string): Promise<Pack> {
  return withFile(open(path), async (file) => {
    const [{ size, mtimeMs: time }, head] = await Promise.all([file.stat(), bytesAt(file, 0, NUMBER_BYTES)]);
    const length = head.length === NUMBER_BYTES && path.endsWith('.pack') ? head.readUInt32BE() : 0;
    const table = rowStart(length) <= size ? await bytesAt(file, 0, rowStart(length)) : undefined;
    const rows = Array.from({ length: table ? length : 0 }, (_, row) => ({
      hash: table?.toString('hex', rowStart(row), rowStart(row) + HASH_BYTES) ?? '',
      size: table?.readUInt32BE(rowStart(row) + HASH_BYTES) ?? 0,
    }));
    const laid = layOut(rows);
    return { path, time, size, copies: laid.size === size ? laid.copies : [] };
  });
}

async function writePack(path: string, bytes: Uint8Array, copies: readonly Span[]): Promise<void> {
  const table = Buffer.alloc(rowStart(copies.length));
  table.writeUInt32BE(copies.length);
  for (const [row, { hash, size }] of copies.entries()) {
    table.write(hash, rowStart(row), 'hex');
    table.writeUInt32BE(size, rowStart(row) + HASH_BYTES);
  }
  const parts = [table, ...copies.map(({ start, size }) => bytes.subarray(start, start + size))];
  await withFile(open(path, 'wx', 0o600), async (file) => {
    const { bytesWritten } = await file.writev(parts);
    // A disk that fills up halfway reports no error.
    if (bytesWritten < layOut(copies).size) throw Object.assign(new Error('the disk is full'), { code: 'ENOSPC' });
  });
}

/** `onLost` is called when copies have gone that this window hasn't pruned. */
export function createPacks(folder: string, onLost: () => void): Packs {
  const packs = new Map<string, Pack>();
  /** Two windows may each have packed the same bytes. */
  let holders: Map<string, Pack> | undefined;

  function hold(pack: Pack): void {
    packs.set(pack.path, pack);
    for (const { hash } of pack.copies) holders?.set(hash, pack);
  }

  function drop(path: string): void {
    packs.delete(path);
    holders = undefined;
  }

  function holderOf(hash: string): Pack | undefined {
    if (!holders) {
      holders = new Map();
      for (const pack of packs.values()) hold(pack);
    }
    return holders.get(hash);
  }

  async function add(bytes: Uint8Array, copies: readonly Span[], time?: number): Promise<void> {
    if (copies.length === 0) return;
    const path = joinPath(folder, `${randomUUID()}.pack`);
    const temporary = `${path}.tmp`;
    try {
      await writePack(temporary, bytes, copies);
      if (time !== undefined) await utimes(temporary, new Date(time), new Date(time));
      await rename(temporary, path);
    } catch (error) {
      await rm(temporary, { force: true });
      throw error;
    }
    hold({ path, time: time ?? Date.now(), ...layOut(copies) });
  }

  async function reduce({ path, size, time }: Pack, kept: readonly Span[]): Promise<void> {
    const bytes = kept.length > 0 ? await readPart(path, 0, size) : undefined;
    if (bytes) await add(bytes, kept, time);
    await rm(path, { force: true });
    drop(path);
  }

  return {
    all: () => [...packs.values()],
    bytes: () => [...packs.values()].reduce((sum, { size }) => sum + size, 0),
    has: (hash) => holderOf(hash) !== undefined,
    add,
    reduce,

    async refresh() {
      const known = [...packs.keys()];
      const paths = new Set((await unlessMissing(readdir(folder)))?.map((name) => joinPath(folder, name)));
      for (const path of known.filter((each) => !paths.has(each))) {
        if (packs.get(path)?.copies.length) onLost();
        drop(path);
      }
      for (const path of paths) {
        const pack = packs.has(path) ? undefined : await readPack(path).catch(() => undefined);
        if (pack) hold(pack);
      }
    },

    async read(hash) {
      const pack = holderOf(hash);
      const copy = pack?.copies.find((each) => each.hash === hash);
      return pack && copy && readPart(pack.path, copy.start, copy.size);
    },

    async discard(hash) {
      const pack = holderOf(hash);
      if (!pack) return;
      const others = pack.copies.filter((copy) => copy.hash !== hash);
      await reduce(pack, others);
      onLost();
    },
  };
}
