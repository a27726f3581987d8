import { visit } from 'jsonc-parser';
import { isExampleEnvFile } from '../rules/names.ts';
import { findSecrets } from './find.ts';
import { SHORTEST_KNOWN_SECRET } from './known.ts';
import { quotedAt } from './literals.ts';
import { shapeNeededBy, wordsOf } from './names.ts';
import { isPath, looksRandom, Shape, shapeOf } from './shapes.ts';

type Entry = readonly [name: string, value: string];

const EXAMPLE = /(?:^|[._-])(?:example|sample|template)(?:$|[._-])/i;
const DEPENDENCY = /(?:^|\/)(?:node_modules|bower_components|vendor|site-packages|dist-packages|\.?venv|\.tox|Pods)\//;
const PUBLIC_FILE = /\.(?:pub|crt|cert)$/i;
const HOST_OR_ADDRESS =
  /^(?:[\w.+-]+@)?[a-z\d-]+(?:\.[a-z\d-]+)*(?:\.[a-z]{2,}(?::\d+)?|:\d+)(?:\/[\w./-]*)?$|^[\d.:/ ,-]+$/;
/** Names of settings that say where or how a program runs. Their values are all over a project's code. */
const DESCRIPTIVE =
  /^(?:name|title|description|host|hosts|hostname|domain|origins?|region|zone|tz|timezone|locale|lang|env|environment|mode|level|model|version|type|format|driver|engine|module|class|image|tag|options|opts|flags|scopes?|dir|path|file|prefix|bucket|queue|topic|db|database|user|username|email|from|debug|registry|agent)$/;

/**
 * The values in a secret-named file that are worth hiding wherever else they turn up: those of 12 or more characters
 * that are no word, path or plain URL. `path` is relative to the workspace; examples and dependencies give none.
 */
export function knownSecretsIn(path: string, text: string): string[] {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (
    isExampleEnvFile(name) ||
    EXAMPLE.test(name) ||
    DEPENDENCY.test(path) ||
    PUBLIC_FILE.test(name) ||
    text.includes('\0')
  )
    return [];
  const secrets = new Set<string>();
  for (const span of findSecrets(text, { path })) {
    const value = text.slice(span.start, span.end);
    // A key is known by its lines, as each program wraps and escapes it differently.
    if (span.kind === 'private key')
      for (const line of value.match(/(?<!\\)[A-Za-z\d+/]{40,}=*/g) ?? []) secrets.add(line);
    else if (isDistinctive(['secret', value])) secrets.add(value).add(percentDecoded(value));
  }
  if (!/^[^\S\r\n]*(?:-----BEGIN |PuTTY-)/m.test(text) || /^\.env/.test(name)) {
    for (const entry of name.endsWith('.json') ? jsonEntries(text) : lineEntries(text)) {
      if (isDistinctive(entry)) secrets.add(entry[1]);
    }
  }
  return [...secrets].filter((secret) => secret.length >= SHORTEST_KNOWN_SECRET);
}

function jsonEntries(text: string): Entry[] {
  const entries: Entry[] = [];
  let name = '';
  visit(text, {
    onObjectProperty: (property) => {
      name = property;
    },
    onLiteralValue: (value: unknown) => {
      if (typeof value === 'string') entries.push([name, value]);
    },
  });
  return entries;
}

/** `NAME=value`, `name: value`, list items, XML attributes, and a file that is one bare key. */
function lineEntries(text: string): Entry[] {
  const entries: Entry[] = [];
  for (const whole of text.split(/\r\n?|\n/)) {
    // A secret that is commented out is often still valid.
    const line = whole.trim().replace(/^# ?(?=\w+=)/, '');
    if (line.startsWith('<')) {
      for (const [, name = '', value = ''] of line.matchAll(/(\w{1,40})="([^"]*)"/g)) entries.push([name, value]);
      continue;
    }
    const setting = /^(?:export |- )?["']?([\w./:@-]{1,200}?)["']?[ \t]*(?:=(?!=*$)|:[ \t])[ \t]*|^- /.exec(line);
    if (!setting) {
      if (looksRandom(line) && !/^[#;[]/.test(line)) entries.push(['', line]);
      continue;
    }
    const rest = line.slice(setting[0].length);
    const quoted = quotedAt(rest, 0);
    const value = quoted ? rest.slice(quoted.start, quoted.end) : (rest.split(/\s#/, 1)[0] ?? '').trimEnd();
    entries.push([setting[1] ?? '', value]);
    if (quoted?.quote === '"' && /\\["\\$]/.test(value))
      entries.push([setting[1] ?? '', value.replace(/\\(["\\$])/g, '$1')]);
  }
  return entries;
}

function isDistinctive([name, value]: Entry): boolean {
  if (value.length < SHORTEST_KNOWN_SECRET || value.includes('-----') || isPath(value)) return false;
  // A URL's password is found as a secret of its own. Any other part of it counts only when it is random.
  if (/^[a-z][a-z\d+.:-]*:\/\//i.test(value)) {
    return value
      .replace(/\/\/[^/]*/, '')
      .split(/[/?&=#]/)
      .some(looksRandom);
  }
  const shape = shapeOf(value);
  if (shape === Shape.harmless) return false;
  const isWord = /^(?:\p{Lu}?\p{Ll}+|\p{Lu}+)$/u.test(value) && value.length <= 20 && shape !== Shape.random;
  if (shapeNeededBy(name) <= Shape.mixed) return !isWord;
  if (isWord || HOST_OR_ADDRESS.test(value)) return false;
  if (shape === Shape.random) return true;
  return !/[\s,;]|^[\w.-]+(?:\/[\w.+:-]+)+$/.test(value) && !DESCRIPTIVE.test(wordsOf(name).at(-1) ?? '');
}

function percentDecoded(value: string): string {
  return value.replace(/%([2-7][\dA-F])/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}
