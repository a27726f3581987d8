import { type McpServerEntry, splitWords } from '@codalus/protocol';

/** A variable of a program, or a header of a remote server. */
export interface Row {
  name: string;
  value: string;
  secret: boolean;
}

export interface Form {
  name: string;
  /** A command line or an address. */
  target: string;
  rows: Row[];
  template?: string;
}

export function isAddress(target: string): boolean {
  return /^\s*https?:\/\//i.test(target);
}

function lineOf(words: string[]): string {
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : `"${word.replaceAll('"', `"'"'"`)}"`)).join(' ');
}

export function formOf(name: string, entry: McpServerEntry): Form {
  const { url, command = '', args = [], env, headers, secretEnv, secretHeaders, template } = entry;
  const rows = [
    ...Object.entries(headers ?? env ?? {}).map(([each, value]) => ({ name: each, value, secret: false })),
    ...(secretHeaders ?? secretEnv ?? []).map((each) => ({ name: each, value: '', secret: true })),
  ];
  return { name, target: url ?? lineOf([command, ...args]), rows, template };
}

export function entryOf({ target, rows, template }: Form): { entry: McpServerEntry; secrets: Record<string, string> } {
  function valuesOf(secret: boolean): Record<string, string> {
    const chosen = rows.filter((row) => row.secret === secret && row.name.trim() !== '');
    return Object.fromEntries(chosen.map(({ name, value }) => [name.trim(), value]));
  }
  const secrets = valuesOf(true);
  const plain = Object.keys(valuesOf(false)).length > 0 ? valuesOf(false) : undefined;
  const secretNames = Object.keys(secrets).length > 0 ? Object.keys(secrets) : undefined;
  const [command, ...args] = splitWords(target);
  const entry = isAddress(target)
    ? { url: target.trim(), headers: plain, secretHeaders: secretNames }
    : { command, args, env: plain, secretEnv: secretNames };
  // Through JSON, which drops what is undefined.
  return { entry: JSON.parse(JSON.stringify({ ...entry, template })), secrets };
}
