import { CodalusError, messageOf } from '@codalus/protocol';

interface Matter {
  /** By their names in lower case. */
  fields: Record<string, unknown>;
  body: string;
}

const FRONT_MATTER = /^\s*---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)/;
const PLAIN_VALUE = /^([\w-]+:)[ \t]+(?!["'|>[]|(?:true|false)\s*$)(\S.*(?:\n[ \t]+\S.*)*)/gim;

/** Cursor writes `globs: *.ts`, and people write `description: Use when: …`. Neither is YAML until it is quoted. */
function withValuesQuoted(yaml: string): string {
  const quoted = (value: string): string => JSON.stringify(value.replace(/\s+/g, ' ').trim());
  return yaml.replace(PLAIN_VALUE, (_all, key: string, value: string) => `${key} ${quoted(value)}`);
}

export async function splitFrontMatter(text: string): Promise<Matter> {
  // Text that was copied from a web page or a word processor has no-break spaces, which YAML takes for letters.
  const [whole, yaml] = FRONT_MATTER.exec(text.replace(/[^\P{Zs} ]/gu, ' ')) ?? [];
  if (whole === undefined || yaml === undefined) return { fields: {}, body: text.trim() };
  const { parse } = await import('yaml');
  const body = text.slice(whole.length).trim();
  let problem: unknown;
  for (const attempt of [yaml, withValuesQuoted(yaml)]) {
    try {
      const entries = Object.entries(Object(parse(attempt, { logLevel: 'error', prettyErrors: false })));
      return { fields: Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), value])), body };
    } catch (error) {
      problem = error;
    }
  }
  throw new CodalusError('bad-front-matter', `its front matter is not YAML (${messageOf(problem)})`);
}
