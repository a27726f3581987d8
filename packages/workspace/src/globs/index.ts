import ignore from 'ignore';
import { braceExpand } from 'minimatch';

const MOST_ALTERNATIVES = 1000;

/**
 * Patterns as in `.gitignore`, with braces, for paths relative to the folder. Not `minimatch` itself, which takes
 * exponential time over a pattern with many stars.
 */
export function globMatcher(patterns: readonly string[]): (relative: string) => boolean {
  const plain = patterns.flatMap((pattern) => braceExpand(pattern, { braceExpandMax: MOST_ALTERNATIVES }));
  const rules = ignore({ allowRelativePaths: true }).add(plain);
  return (relative) => rules.ignores(relative);
}
