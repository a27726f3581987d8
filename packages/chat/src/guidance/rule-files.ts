import { displayPath, isInside, joinPath, type LeftOut, messageOf, parentPath } from '@codalus/protocol';
import { splitFrontMatter } from './front-matter.ts';
import { fileInAnyCase, filesUnder, type GuidanceSources, isFile, labelFor, readGuidance } from './sources.ts';

/** A file of rules, past the gate. */
export interface Rules {
  path: string;
  label: string;
  text: string;
  /** The files that it is for, where that is not all of them. */
  scope?: string;
  /** When the model should read it. Until then, it isn't sent. */
  onRequest?: string;
}

export interface FoundRules {
  /** The weakest first. */
  rules: Rules[];
  leftOut: LeftOut[];
}

/** The kinds of rule file at the top of a folder. Only the first kind that is there counts. */
const KINDS: { files: string[]; scoped?: { folder: string; ending: string } }[] = [
  { files: ['AGENTS.md'] },
  { files: ['CLAUDE.md', '.claude/CLAUDE.md'] },
  { files: ['.cursorrules'], scoped: { folder: '.cursor/rules', ending: '.mdc' } },
  {
    files: ['.github/copilot-instructions.md'],
    scoped: { folder: '.github/instructions', ending: '.instructions.md' },
  },
];
const NESTED_NAMES = ['AGENTS.md', 'CLAUDE.md'];
const DEEPEST_SCOPED = 8;
const NEGATED_PART = /!\(([^()]*)\)/g;

interface Candidate {
  path: string;
  /** Its front matter says when it applies. */
  isScoped?: boolean;
  scope?: string;
}

/** Only at the top does any case count. Further down, an `agents.md` is more likely a page of a manual. */
async function existing(folder: string, names: readonly string[], isTop = false): Promise<string[]> {
  const paths = names.map((name) => joinPath(folder, name));
  if (isTop) return (await Promise.all(paths.map(fileInAnyCase))).flatMap((path) => path ?? []);
  const found = await Promise.all(paths.map(isFile));
  return paths.filter((_, index) => found[index]);
}

async function topRules(folder: string): Promise<Candidate[]> {
  for (const { files, scoped } of KINDS) {
    const found: Candidate[] = (await existing(folder, files, true)).map((path) => ({ path }));
    if (scoped) {
      const paths = await filesUnder(joinPath(folder, scoped.folder), DEEPEST_SCOPED);
      found.push(...paths.filter((path) => path.endsWith(scoped.ending)).map((path) => ({ path, isScoped: true })));
    }
    if (found.length > 0) return found;
  }
  return [];
}

async function nestedRules(folder: string, files: readonly string[]): Promise<Candidate[]> {
  const folders = new Set<string>();
  // An attached folder is among them, and its own rules count.
  for (const file of files)
    for (let at = file; at !== folder && isInside(folder, at); at = parentPath(at)) folders.add(at);
  const found = await Promise.all(
    [...folders].sort().map(async (at): Promise<Candidate[]> => {
      const [path] = await existing(at, NESTED_NAMES);
      return path ? [{ path, scope: `${displayPath(folder, at)}/` }] : [];
    }),
  );
  return found.flat();
}

/** A list, or one text with commas between the patterns. Those inside braces are a pattern's own. */
function patternsOf(value: unknown): string[] {
  const texts = [value].flat().filter((each) => typeof each === 'string');
  const patterns = texts.flatMap((text) => text.match(/(?:\{[^{}]*\}|[^,])+/g) ?? []);
  return patterns.map((pattern) => pattern.trim().replace(/^\.?\//, '')).filter(Boolean);
}

/** A shell's extended patterns, such as `*.[jt]s?(x)`, as braces. What may repeat is taken once. */
function withBraces(pattern: string): string {
  return pattern.replace(/([@+?*])\(([^()]*)\)/g, (_, mark: string, inside: string) => {
    const choices = inside.split('|');
    return `{${[...choices, '?*'.includes(mark) ? '' : choices[0]].join()}}`;
  });
}

/** Whether one of the files fits a pattern, and none of those that start with `!`. */
async function fitsAny(patterns: readonly string[], names: readonly string[]): Promise<boolean> {
  const { globMatcher } = await import('@codalus/workspace/globs');
  const isException = (pattern: string): boolean => /^!(?!\()/.test(pattern);
  const isExcepted = globMatcher(patterns.filter(isException).map((pattern) => withBraces(pattern.slice(1))));
  const wanted = patterns.filter((pattern) => !isException(pattern));
  return (wanted.length > 0 ? wanted : ['*']).some((pattern) => {
    const [anyPart, thatPart] = [pattern.replace(NEGATED_PART, '*'), pattern.replace(NEGATED_PART, '@($1)')];
    const fits = globMatcher([withBraces(anyPart)]);
    const isRuledOut = globMatcher(thatPart === pattern ? [] : [withBraces(thatPart)]);
    return names.some((name) => fits(name) && !isRuledOut(name) && !isExcepted(name));
  });
}

async function scopedRules(
  text: string,
  names: readonly string[],
): Promise<Pick<Rules, 'text' | 'scope' | 'onRequest'> | undefined> {
  const { fields, body } = await splitFrontMatter(text);
  const patterns = patternsOf(fields.globs ?? fields.applyto);
  if (fields.alwaysapply === true || patterns.some((pattern) => pattern === '**' || pattern === '**/*'))
    return { text: body };
  if (patterns.length === 0)
    return typeof fields.description === 'string' ? { text: body, onRequest: fields.description } : undefined;
  return (await fitsAny(patterns, names)) ? { text: body, scope: patterns.join(', ') } : undefined;
}

export const globalRulesPath = ({ personal }: GuidanceSources): string => joinPath(personal, 'AGENTS.md');

/** The user's rules, then the folder's, then those of the folders that hold `files`. It reads them afresh. */
export async function findRules(sources: GuidanceSources, files: readonly string[]): Promise<FoundRules> {
  const { folder } = sources.workspace;
  const global = globalRulesPath(sources);
  const [hasGlobal, top, nested] = await Promise.all([
    isFile(global),
    folder === undefined ? [] : topRules(folder),
    folder === undefined ? [] : nestedRules(folder, files),
  ]);
  const all: Candidate[] = [...(hasGlobal ? [{ path: global }] : []), ...top, ...nested];
  const candidates = all.filter(({ path }, index) => all.findIndex((other) => other.path === path) === index);
  const names = files.map((file) => displayPath(folder, file));
  const read = await Promise.all(
    candidates.map(async ({ path, isScoped, scope }): Promise<Rules | LeftOut | undefined> => {
      const label = labelFor(sources, path);
      try {
        const text = await readGuidance(sources, path);
        const rules = isScoped ? await scopedRules(text, names) : { text: text.trim(), scope };
        return rules?.text ? { path, label, ...rules } : undefined;
      } catch (error) {
        return { label, reason: messageOf(error) };
      }
    }),
  );
  return {
    rules: read.flatMap((each) => (each && 'text' in each ? each : [])),
    leftOut: read.flatMap((each) => (each && 'reason' in each ? each : [])),
  };
}
