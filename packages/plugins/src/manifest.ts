import { readdir, readFile } from 'node:fs/promises';
import { joinPath, messageOf, PROVIDER_NAME } from '@codalus/protocol';
import { explained, targetAt, unlessMissing } from '@codalus/system';
import { type ParseError, parse } from 'jsonc-parser';
import * as z from 'zod';

const API_VERSION = 1;
const MANIFEST = 'plugin.json';
const LARGEST_MANIFEST = 2 ** 20;
const NAME = /^[a-z\d][\w.-]{0,63}$/i;
const NAME_RULE = 'must have 1 to 64 letters, digits, dots, dashes or underscores';

const name = z.string().regex(NAME, NAME_RULE);
const words = z.string().min(1).max(2000);

const manifest = z.object({
  apiVersion: z.literal(API_VERSION, `must be ${API_VERSION}, the version that this Codalus has`),
  description: words.optional(),
  version: words.optional(),
  main: words.default('index.mjs'),
  providers: z
    .record(
      z.string().regex(...PROVIDER_NAME),
      z.object({ description: words.optional(), needsKey: z.boolean().optional() }),
    )
    .default({}),
  tools: z.record(name, z.object({ description: words, parameters: z.looseObject({}).optional() })).default({}),
  commands: z.record(name, z.object({ title: words, takes: words.optional() })).default({}),
});

export type Manifest = z.infer<typeof manifest>;

/** A folder among the plugins. It has either a manifest or a fault. */
export interface Installed {
  name: string;
  folder: string;
  manifestPath: string;
  manifest?: Manifest;
  fault?: string;
}

/** As editors save it: with a byte order mark, perhaps in UTF-16, with comments and trailing commas. */
function parseManifest(bytes: Buffer): Manifest {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  const text = new TextDecoder(encoding).decode(bytes);
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  if (errors[0])
    throw new Error(`${MANIFEST} is not valid JSON at line ${text.slice(0, errors[0].offset).split('\n').length}.`);
  const { data, error } = manifest.safeParse(value);
  if (data) return data;
  const faults = error.issues.map((issue) => {
    const { message } = (issue.code === 'invalid_key' && issue.issues[0]) || issue;
    return `${[MANIFEST, issue.path.join('.')].filter(Boolean).join(', ')}: ${message}`;
  });
  throw new Error(faults.slice(0, 5).join('\n'));
}

async function readManifest(folderName: string, path: string): Promise<Manifest> {
  if (!NAME.test(folderName)) throw new Error(`Its folder's name ${NAME_RULE}.`);
  const found = await targetAt(path);
  if (!found?.isFile()) throw new Error(`Its folder has no ${MANIFEST}.`);
  if (found.size > LARGEST_MANIFEST) throw new Error(`${MANIFEST} is larger than 1 MB.`);
  return parseManifest(await explained('read', path, () => readFile(path)));
}

/** In the order of their names. A link to a folder counts as one. */
export async function findInstalled(root: string): Promise<Installed[]> {
  const entries = (await unlessMissing(readdir(root, { withFileTypes: true }))) ?? [];
  const names = entries
    .filter((entry) => !entry.isFile() && !/^(\.|node_modules$)/.test(entry.name))
    .map(({ name }) => name);
  return Promise.all(
    names.sort().map((folderName) => {
      const folder = joinPath(root, folderName);
      const place = { name: folderName, folder, manifestPath: joinPath(folder, MANIFEST) };
      return readManifest(folderName, place.manifestPath).then(
        (read) => ({ ...place, manifest: read }),
        (error) => ({ ...place, fault: messageOf(error) }),
      );
    }),
  );
}
