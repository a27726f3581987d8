import { createHash, webcrypto } from 'node:crypto';
import { baseName, CodalusError } from '@codalus/protocol';
import { readRegularFile, UnopenableFileError } from '../files/read-file.ts';
import { type Content, type LineEnding, parseContent, textOf } from './content.ts';
import { decode, encodingOf, labelOf } from './encodings.ts';

/** As git does, Codalus takes a NUL near the start for the sign of a binary file. */
const SNIFFED_BYTES = 8000;
const HASHED_IN_PLACE = 256 * 1024;

export interface DecodedFile {
  content: Content;
  encoding: string;
  undecodable: boolean;
}

export interface TextFile extends DecodedFile {
  stamp: string;
  fingerprint: string;
}

export interface TextFileOptions {
  /** The user's choice. Bytes that don't round-trip in it are refused. */
  encoding?: string;
  /** How the file was read before, for where its bytes don't say. */
  before?: { encoding: string; ending?: LineEnding };
  limit?: number;
}

/** Identifies a file's bytes. Hashing a large one runs off the event loop. */
export async function stampOf(bytes: Buffer): Promise<string> {
  if (bytes.length < HASHED_IN_PLACE) return createHash('sha1').update(bytes).digest('hex');
  return Buffer.from(await webcrypto.subtle.digest('SHA-1', bytes)).toString('hex');
}

export function undecodableError(path: string, encoding: string): CodalusError {
  const advice = 'Use Reopen with Encoding to pick the one it was saved in.';
  return new CodalusError('undecodable', `${baseName(path)} is not valid ${labelOf(encoding)}. ${advice}`);
}

export async function decodeFile(path: string, bytes: Buffer, options: TextFileOptions): Promise<DecodedFile> {
  const tried = options.encoding ?? encodingOf(bytes, options.before?.encoding);
  if (options.encoding === undefined && (await decode(bytes.subarray(0, SNIFFED_BYTES), tried)).raw.includes('\0')) {
    throw new UnopenableFileError('binary', `${baseName(path)} is a binary file, not text.`, bytes.length);
  }
  const { raw, encoding, undecodable } = await decode(bytes, tried);
  if (undecodable && options.encoding !== undefined) throw undecodableError(path, encoding);
  return { content: await parseContent(raw, options.before?.ending), encoding, undecodable };
}

/** For bytes that come from no file on this disk. Lines end in LF. */
export async function decodeText(name: string, bytes: Buffer): Promise<string> {
  return textOf((await decodeFile(name, bytes, {})).content);
}

/** Like `decodeText`, but bytes that aren't valid in their encoding are refused. */
export async function decodeValidText(name: string, bytes: Buffer): Promise<string> {
  const { content, encoding, undecodable } = await decodeFile(name, bytes, {});
  if (undecodable) throw undecodableError(name, encoding);
  return textOf(content);
}

export async function loadTextFile(path: string, options: TextFileOptions = {}): Promise<TextFile> {
  const { bytes, fingerprint } = await readRegularFile(path, options.limit);
  const [stamp, decoded] = await Promise.all([stampOf(bytes), decodeFile(path, bytes, options)]);
  return { ...decoded, stamp, fingerprint };
}
