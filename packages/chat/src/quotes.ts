import type { FileView, Gate } from '@codalus/gate';

// A language server repeats values in its hovers and messages, away from the name that marks them as secret, and
// from any file that the code imports. So a value is passed on only if the model could read it in the file itself.

/** Takes out of `text` the secrets of these files, and any one line of them. */
export function withoutSecretsOf(text: string, views: readonly FileView[]): string {
  const secrets = views.flatMap(({ original, redacted }) =>
    redacted.spans.flatMap(({ start, end }) => original.slice(start, end).split('\n')),
  );
  return secrets
    .map((secret) => secret.trim())
    .filter((secret) => secret.length > 3)
    .sort((one, other) => other.length - one.length)
    .reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text);
}

/** `withoutSecretsOf`, for files by their paths. An excerpt can lack what marks a secret, and the whole file still tells. */
export async function withoutSecretsIn(gate: Gate, paths: readonly string[], text: string): Promise<string> {
  const views = await Promise.all(paths.map((path) => gate.view(path).catch(() => [])));
  return withoutSecretsOf(text, views.flat());
}

/**
 * A pattern for a string between these marks. It doesn't start at an escaped mark that follows another: the search
 * from that one has found no end, and a run of them would be read once for each.
 */
export const quoted = (mark: '"' | "'"): string =>
  String.raw`${mark}(?<!(?<!\\)(?:\\\\)*\\${mark}[^${mark}\n]*\\${mark})(?:[^${mark}\\\n]|\\.)*${mark}`;

/** Empties each match of `literals`, quotes and all, whose inside none of these files shows. */
export function withoutUnseenLiterals(text: string, literals: RegExp, views: readonly FileView[]): string {
  return text.replace(literals, (literal) =>
    views.some((view) => view.text.includes(literal.slice(1, -1))) ? literal : `${literal[0]}…${literal[0]}`,
  );
}
