import { createHash } from 'node:crypto';
import {
  CodalusError,
  joinPath,
  type McpSource,
  type McpStatus,
  type McpWorkspaceFile,
  messageOf,
} from '@codalus/protocol';
import { resolveLinks, stateFile, statePath, targetAt } from '@codalus/system';
import type { Workspace } from '@codalus/workspace';
import { getNodeValue, type ParseError, parseTree } from 'jsonc-parser';
import * as z from 'zod';
import { checkEntry, type Definition } from './entries.ts';

export interface Configuration {
  definitions: Definition[];
  workspaceFile?: McpWorkspaceFile;
  problems: McpStatus['problems'];
}

/** The three places that define servers. */
export interface Sources {
  /** Fresh from the disk. Of two entries with one name, the settings win over the home folder, and it over the folder. */
  read(): Promise<Configuration>;
  /** Approves the folder's file for as long as it has this digest. Undefined revokes. */
  setApproved(digest: string | undefined): Promise<void>;
  /** The files that `read` depends on, besides the settings. */
  paths: string[];
}

const FILE = '.agents/mcp.json';
const SIZE_LIMIT = 100_000;
const servers = z.record(z.string(), z.unknown()).optional();
const fileSchema = z.object({ mcpServers: servers, servers });

function entriesIn(text: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) throw new CodalusError('bad-json', `Line ${text.slice(0, error.offset).split('\n').length} isn't JSON.`);
  const value = root ? getNodeValue(root) : {};
  const { data } = fileSchema.safeParse(value);
  if (!data || (!data.mcpServers && !data.servers && Object.keys(value).length > 0)) {
    throw new CodalusError('bad-json', 'The servers go inside { "mcpServers": { … } }, by name.');
  }
  return { ...data.servers, ...data.mcpServers };
}

export function createSources(workspace: Workspace, home: string): Sources {
  const { folder, settings, documents, userDataDir } = workspace;
  const format = { version: 1, schema: z.record(z.string(), z.string()), empty: {} };
  const approvals = stateFile<Record<string, string>>(statePath(userDataDir, 'mcp-approvals.json'), format);
  const homePath = joinPath(home, FILE);
  const folderPath = folder === undefined || folder === home ? undefined : joinPath(folder, FILE);
  const lastSaved = new Map<string, string>();

  /** A command that is still being typed must not run. */
  async function savedText(path: string): Promise<string | undefined> {
    const stats = await targetAt(path);
    if (!stats) return undefined;
    if (stats.size > SIZE_LIMIT) throw new CodalusError('too-large', 'The file is over 100 kB.');
    if (!documents.unsaved().includes(path)) lastSaved.set(path, await documents.read(path));
    if (!lastSaved.has(path)) throw new CodalusError('unsaved', 'The file has unsaved changes. Save it.');
    return lastSaved.get(path);
  }

  async function read(): Promise<Configuration> {
    const found: Configuration = { definitions: [], problems: [] };

    function take(source: McpSource, path: string, entries: Record<string, unknown>, idPrefix = ''): void {
      for (const [name, given] of Object.entries(entries)) {
        const first = found.definitions.find((other) => other.name === name);
        if (first) found.problems.push({ path, message: `"${name}" is skipped: ${first.path} has one of that name.` });
        else found.definitions.push({ name, id: idPrefix + name, source, path, ...checkEntry(name, given) });
      }
    }

    async function withFile(path: string, use: (text: string) => void | Promise<void>): Promise<void> {
      try {
        const text = await savedText(path);
        if (text !== undefined) await use(text);
      } catch (error) {
        found.problems.push({ path, message: messageOf(error) });
      }
    }

    take('settings', joinPath(userDataDir, 'settings.json'), settings.get('ai.mcp.servers'));
    await withFile(homePath, (text) => take('home', homePath, entriesIn(text)));
    if (folder === undefined || folderPath === undefined) return found;
    await withFile(folderPath, async (text) => {
      const [realFolder, approved] = await Promise.all([resolveLinks(folder), approvals.read()]);
      const digest = createHash('sha256').update(text).digest('hex');
      take('workspace', folderPath, entriesIn(text), `${realFolder}:`);
      found.workspaceFile = { path: folderPath, text, digest, approved: approved[realFolder] === digest };
    });
    return found;
  }

  async function setApproved(digest: string | undefined): Promise<void> {
    if (folder === undefined) throw new CodalusError('no-folder', 'No folder is open.');
    const realFolder = await resolveLinks(folder);
    await approvals.update(({ [realFolder]: _earlier, ...others }) =>
      digest === undefined ? others : { ...others, [realFolder]: digest },
    );
  }

  return { read, setApproved, paths: [homePath, approvals.path, ...(folderPath ? [folderPath] : [])] };
}
