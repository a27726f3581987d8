import { cleared } from '@codalus/gate';
import { CodalusError, count, type Place, type SymbolPlace } from '@codalus/protocol';
import * as z from 'zod';
import { sharedTool } from '../for-any-agent.ts';
import { find, showPlaces } from './code.ts';
import { describeLayout, type Field, type Measures, measuresIn } from './measures.ts';
import { laidOut, locationsOf, resolvePath, viewsOf } from './sources.ts';

const MOST_FIELDS = 200;
/** Field and Property. */
const FIELD_KINDS = [7, 8];

function declaredAt(symbols: readonly SymbolPlace[], { range: { start } }: Place): SymbolPlace | undefined {
  const all = (list: readonly SymbolPlace[]): SymbolPlace[] => list.flatMap((one) => [one, ...all(one.children ?? [])]);
  return all(symbols).find(({ range }) => range.start.line === start.line && range.start.character === start.character);
}

// Of a server's answers only numbers are used, and the names that the redacted view shows anyway.
export const typeLayout = sharedTool({
  name: 'type_layout',
  description: cleared`The size, alignment, field offsets and padding of a C, C++, Rust or Go type.`,
  kind: 'search',
  access: 'read',
  input: z.object({
    path: z.string(),
    name: z.string().min(1).describe("The type's name as written in that file"),
    line: z.int().min(1).optional(),
  }),
  describe: (sources, { name, path, line }) => ({ target: name, locations: locationsOf(sources, path, line) }),
  async run(sources, given, { signal }) {
    const at = find(sources, await sources.gate.view(resolvePath(sources, given.path)), given);
    const languages = await sources.languages();
    const measure = async ({ path, range }: Place): Promise<Measures> =>
      measuresIn(await languages.hover({ path, position: range.start }, signal));
    const follow = async (from: Place, kind: 'definition' | 'typeDefinition'): Promise<Place> =>
      (await languages.places({ path: from.path, position: from.range.start, kind }, signal))[0] ?? from;

    let declaration = await follow({ path: at.path, range: { start: at.position, end: at.position } }, 'definition');
    // clangd measures a struct, and not a typedef of it.
    if ((await sources.gate.judge(declaration.path)).sent && (await measure(declaration)).size === undefined)
      declaration = await follow(declaration, 'typeDefinition').catch(() => declaration);
    const { path } = declaration;
    const view = (await viewsOf(sources, [path])).get(path);
    if (!view) return { ...(await showPlaces(sources, [declaration])), outcome: 'location only' };

    const { size, alignment } = await measure(declaration);
    if (size === undefined) {
      const who = 'clangd, rust-analyzer and gopls report one, for a type that is complete and not generic';
      throw new CodalusError('no-layout', `No layout is known for ${given.name}. Only ${who}.`);
    }
    const members = declaredAt(await languages.symbols({ path }, signal), declaration)?.children ?? [];
    const declared = members.filter(({ kind }) => FIELD_KINDS.includes(kind));
    const fields = await Promise.all(
      declared.slice(0, MOST_FIELDS).map(
        async (field): Promise<Field> => ({
          name: view.text.includes(field.name) ? field.name : '(unnamed)',
          ...(await measure(field)),
        }),
      ),
    );
    const name = (await sources.gate.clear(given.name)).text;
    const text = await laidOut(sources, describeLayout({ name, size, alignment }, fields, declared.length));
    return { text, outcome: count(size, 'byte'), sources: [path], details: [{ type: 'text', text }] };
  },
});
