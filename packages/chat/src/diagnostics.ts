import type { FileView, Gate, IdeItem } from '@codalus/gate';
import { type Diagnostic, labelOf } from '@codalus/protocol';
import { quoted, withoutSecretsOf, withoutUnseenLiterals } from './quotes.ts';

/** A string as a type: `'"a"'` or `{ a: "b" }` from TypeScript, `Literal['a']` from Python. Other quotes hold names. */
const TYPESCRIPT_LITERAL = new RegExp(quoted('"'), 'g');
const PYTHON_LITERAL = /(?<=Literal\[b?|', b?)'(?:[^'\\\n]|\\.)*'/g;

export function isProblem({ severity }: Diagnostic): boolean {
  return severity === 'error' || severity === 'warning';
}

/** A message without what it quotes from secrets or from other files. `view` is of its own file. */
export function screenMessage({ message, source, code }: Diagnostic, view: FileView | undefined): string {
  const own = view ? [view] : [];
  const literals = /^ts|^typescript/i.test(source) || code?.startsWith('TS') ? TYPESCRIPT_LITERAL : PYTHON_LITERAL;
  return withoutUnseenLiterals(withoutSecretsOf(message, own), literals, own);
}

/** Messages as a model reads them, the errors first. They have yet to pass the gate, as a part of the kind `items`. */
export async function diagnosticItems(
  gate: Gate,
  folder: string | undefined,
  diagnostics: readonly Diagnostic[],
  most: number,
): Promise<IdeItem[]> {
  const paths = [...new Set(diagnostics.map(({ path }) => path))];
  const verdicts = await gate.checkRules(paths);
  const hidden = new Set(paths.filter((_, index) => !verdicts[index]?.sent));
  const open = diagnostics
    .filter(({ path }) => !hidden.has(path))
    .sort((one, other) => Number(other.severity === 'error') - Number(one.severity === 'error'));
  const kept = open.slice(0, most);
  const views = new Map(
    await Promise.all(
      [...new Set(kept.map(({ path }) => path))].map(
        async (path) => [path, await gate.view(path).catch(() => undefined)] as const,
      ),
    ),
  );
  const items = kept.map((diagnostic): IdeItem => {
    const { path, line, column, severity, source, code } = diagnostic;
    const place = [labelOf(folder, path), line, line && column].filter(Boolean).join(':');
    const text = screenMessage(diagnostic, views.get(path));
    return { path, text: `${place}: ${severity}: ${text} (${[source, code].filter(Boolean).join(' ')})` };
  });
  const more = open.length > most ? [{ text: `… and ${open.length - most} more.` }] : [];
  // The gate drops these, and tells the user how many. They take none of the places.
  const dropped = diagnostics.flatMap(({ path }) => (hidden.has(path) ? { path, text: '' } : []));
  return [...items, ...more, ...dropped];
}
