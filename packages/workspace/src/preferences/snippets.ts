import { randomUUID } from 'node:crypto';
import { codeOf, joinPath, messageOf, type Snippet } from '@codalus/protocol';
import { namesIn } from '@codalus/system';
import { applyEdits, modify } from 'jsonc-parser';
import * as z from 'zod';
import { editsBetween } from '../documents/difference.ts';
import type { Workspace } from '../workspace.ts';
import { entriesOf, readJsonc } from './jsonc-file.ts';

const lines = z.union([z.string().transform((line) => [line]), z.array(z.string())]);
const storedSnippet = z.object({
  prefix: lines,
  body: lines,
  description: lines.optional(),
  scope: z.string().optional(),
});

/** VS Code's ids, where Monaco's differ. */
const VS_CODE_LANGUAGES: Record<string, string> = { shellscript: 'shell', jsonc: 'json', coffeescript: 'coffee' };

const STARTER = `{
  // "Name": { "prefix": "hi", "body": ["Hello, \${1:world}!", "$0"], "description": "A greeting" }
}
`;

const userFolder = ({ userDataDir }: Workspace): string => joinPath(userDataDir, 'snippets');

export async function snippetFilesIn(folder: string): Promise<string[]> {
  return (await namesIn(folder)).filter((name) => /\.(json|code-snippets)$/.test(name)).sort();
}

/** `python.json` serves one language. In a `.code-snippets` file, each snippet has its `scope`, or serves all. */
export async function snippetsFor(
  workspace: Workspace,
  language: string,
  warn: (message: string) => void,
): Promise<Snippet[]> {
  const isWanted = (id: string): boolean => (VS_CODE_LANGUAGES[id] ?? id) === language;
  const shared = (name: string): boolean => name.endsWith('.code-snippets');
  const pathsIn = async (folder: string, keep: (name: string) => boolean): Promise<string[]> =>
    (await snippetFilesIn(folder)).filter(keep).map((name) => joinPath(folder, name));
  const paths = [
    ...(await pathsIn(userFolder(workspace), (name) => shared(name) || isWanted(name.slice(0, -'.json'.length)))),
    ...(workspace.folder ? await pathsIn(joinPath(workspace.folder, '.vscode'), shared) : []),
  ];
  const files = await Promise.all(
    paths.map((path) => readJsonc(path).catch((error: unknown) => void warn(messageOf(error)))),
  );
  return files
    .flatMap((file) => entriesOf(file?.value))
    .flatMap(([name, value]) => {
      const { data } = storedSnippet.safeParse(value);
      if (!data || (data.scope && !data.scope.split(',').some((id) => isWanted(id.trim())))) return [];
      return { name, prefixes: data.prefix, body: data.body.join('\n'), description: data.description?.join('\n') };
    });
}

async function createUnlessThere({ documents }: Workspace, path: string, text: string): Promise<void> {
  await documents.create(path, text).catch((error: unknown) => {
    if (codeOf(error) !== 'exists') throw error;
  });
}

export async function ensureSnippetFile(workspace: Workspace, language: string): Promise<string> {
  const path = joinPath(userFolder(workspace), `${language}.json`);
  await createUnlessThere(workspace, path, STARTER);
  return path;
}

/** Adds the snippets that a file lacks, by name. Its own snippets and comments stay. */
async function merge(workspace: Workspace, path: string, incoming: unknown): Promise<void> {
  const own = new Map(entriesOf((await readJsonc(path))?.value));
  const missing = entriesOf(incoming).filter(([name]) => !own.has(name));
  if (missing.length === 0) return;
  const { document, release } = await workspace.documents.hold(path, { editor: true });
  try {
    const [before, { version, dirty }] = [document.text(), document.state()];
    const options = { formattingOptions: { insertSpaces: true, tabSize: 2 } };
    // Each `modify` parses the whole file, so one finds the place for all.
    const place = randomUUID();
    const entries = JSON.stringify(Object.fromEntries(missing), null, 2).slice(1, -1).trim();
    const after = applyEdits(before, modify(before, [place], 0, options)).replace(`"${place}": 0`, () => entries);
    document.edit({ baseVersion: version, edits: editsBetween(before, after), source: 'import' });
    if (!dirty) await document.save();
  } finally {
    await release();
  }
}

export async function importSnippets(workspace: Workspace, folder: string, names: readonly string[]): Promise<void> {
  for (const name of names) {
    const source = await readJsonc(joinPath(folder, name));
    const path = joinPath(userFolder(workspace), name);
    await createUnlessThere(workspace, path, source?.text ?? '');
    await merge(workspace, path, source?.value);
  }
}
