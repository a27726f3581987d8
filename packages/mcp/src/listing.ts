import { messageOf } from '@codalus/protocol';
import * as z from 'zod';
import type { Connection } from './connection.ts';
import { repairSchema, type Schema } from './tools/schema.ts';

export interface ListedTool {
  name: string;
  description: string;
  parameters: Schema;
  /** Why it can't be offered. */
  fault?: string;
  /** Set on the two tools that stand for the server's resources. */
  resources?: 'list' | 'read';
}

const words = z.string().optional().catch(undefined);
const toolSchema = z.object({
  name: z.string().min(1),
  description: words,
  inputSchema: z.unknown().optional(),
  execution: z.object({ taskSupport: words }).optional().catch(undefined),
});
const promptSchema = z.object({
  name: z.string(),
  description: words,
  arguments: z.array(z.object({ name: z.string(), description: words, required: z.boolean().catch(false) })).catch([]),
});
const resourceSchema = z.object({ name: z.string(), description: words, uri: words, uriTemplate: words });

export type ListedPrompt = z.infer<typeof promptSchema>;
type ListedResource = z.infer<typeof resourceSchema>;

export interface Listing {
  tools: ListedTool[];
  prompts: ListedPrompt[];
}

const MOST_PAGES = 50;
const MOST_ITEMS = 1000;

const RESOURCE_TOOLS: ListedTool[] = [
  {
    name: 'list_resources',
    description: "Lists this server's resources and resource templates.",
    parameters: { type: 'object', properties: {} },
    resources: 'list',
  },
  {
    name: 'read_resource',
    description: "Reads one of this server's resources.",
    parameters: { type: 'object', properties: { uri: { type: 'string' } }, required: ['uri'] },
    resources: 'read',
  },
];

/** Follows the cursors until one repeats. Of items with one name or address, the first counts. */
async function listAll<Item extends { name: string; uri?: string }>(
  connection: Pick<Connection, 'request'>,
  [method, field]: [method: string, field: string],
  schema: z.ZodType<Item>,
  signal?: AbortSignal,
): Promise<Item[]> {
  const items = new Map<string, Item>();
  const cursors = new Set<unknown>();
  let cursor: unknown;
  do {
    cursors.add(cursor);
    const page = await connection.request(method, cursor ? { cursor } : {}, { signal });
    for (const { data } of [page[field]].flat().map((item) => schema.safeParse(item))) {
      if (data && !items.has(data.uri ?? data.name)) items.set(data.uri ?? data.name, data);
    }
    cursor = page.nextCursor;
  } while (cursor && !cursors.has(cursor) && cursors.size < MOST_PAGES && items.size < MOST_ITEMS);
  return [...items.values()].slice(0, MOST_ITEMS);
}

export async function listResources(
  connection: Pick<Connection, 'request'>,
  signal?: AbortSignal,
): Promise<ListedResource[]> {
  const [fixed, templates] = await Promise.all([
    listAll(connection, ['resources/list', 'resources'], resourceSchema, signal),
    // Many servers that have resources don't know this method.
    listAll(connection, ['resources/templates/list', 'resourceTemplates'], resourceSchema, signal).catch(() => []),
  ]);
  return [...fixed, ...templates];
}

function checked({ name, description = '', inputSchema, execution }: z.infer<typeof toolSchema>): ListedTool {
  const fault =
    execution?.taskSupport === 'required' ? "it runs only as a task, which Codalus doesn't support" : undefined;
  return { name, description, fault, ...repairSchema(inputSchema) };
}

/** A server whose prompts or resources can't be listed still has its tools. */
export async function listEverything(connection: Connection, log: (text: string) => void): Promise<Listing> {
  function without(what: string): (error: unknown) => never[] {
    return (error) => {
      log(`Couldn't list its ${what}. ${messageOf(error)}\n`);
      return [];
    };
  }
  const [own, prompts, resources] = await Promise.all([
    // Some servers have tools without saying so.
    listAll(connection, ['tools/list', 'tools'], toolSchema).catch((error) => {
      if (connection.offers('tools')) throw error;
      return [];
    }),
    connection.offers('prompts')
      ? listAll(connection, ['prompts/list', 'prompts'], promptSchema).catch(without('prompts'))
      : [],
    connection.offers('resources') ? listResources(connection).catch(without('resources')) : [],
  ]);
  const added = RESOURCE_TOOLS.filter(({ name }) => resources.length > 0 && !own.some((tool) => tool.name === name));
  return { tools: [...own.map(checked), ...added], prompts };
}
