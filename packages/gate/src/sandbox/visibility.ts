import { baseName, displayPath, joinPath, type NeverSent, parentPath } from '@codalus/protocol';
import { DEPENDENCY_FOLDERS } from '@codalus/workspace';
import ignore from 'ignore';
import { once } from '../once.ts';
import type { Judge } from '../rules/survey.ts';
import { BUILD_OUTPUT, CERTIFICATE_BUNDLE } from './build-output.ts';

/**
 * How a folder's entries are treated.
 * - `source`: every rule hides.
 * - `output`: git ignores them all, which here hides nothing. The other rules do.
 * - `packages`: they aren't looked at.
 */
export type Zone = 'source' | 'output' | 'packages';

/** What a sandbox shows of a workspace. It goes by paths alone, and reads nothing but rule files. */
export interface Visibility {
  /** The zone of a folder's entries, or why all of it is hidden. */
  ofFolder(path: string): Promise<Zone | NeverSent>;
  /** Why a file is hidden, if it is. */
  ofFile(path: string): Promise<NeverSent | undefined>;
  /** Whether something other than its name and git keeps a file back. */
  isExcluded(path: string): Promise<boolean>;
}

export interface VisibilityOptions {
  root: string;
  /** The strictest verdict of all the rules. */
  judge: Judge;
  buildOutput: readonly string[];
  /** Whether a pattern that the user wrote to keep something from AI holds this name. */
  isMentioned(name: string): boolean;
  /** The zone that an earlier look found, if its rules and the zone `around` it are still the same. */
  knownZone(path: string, around: Zone): Promise<Zone | undefined>;
}

export function createVisibility({ root, judge, buildOutput, isMentioned, knownZone }: VisibilityOptions): Visibility {
  const usual = ignore({ allowRelativePaths: true }).add(BUILD_OUTPUT);
  const added = ignore({ allowRelativePaths: true }).add([...buildOutput]);

  function isOutput(path: string, suffix: '/' | ''): boolean {
    return usual.ignores(baseName(path) + suffix) || added.ignores(displayPath(root, path) + suffix);
  }

  const ofFolder = once(async (path): Promise<Zone | NeverSent> => {
    const around = path === root ? 'source' : await ofFolder(parentPath(path));
    if (around !== 'source' && around !== 'output') return around;
    const packages = DEPENDENCY_FOLDERS.find((name) => path.endsWith(`/${name}`));
    // Whether these are mentioned depends on the rules of other folders too.
    const known = packages ? undefined : await knownZone(path, around);
    if (known) return known;
    const verdict = await judge(path, true);
    if (verdict && verdict.rule !== 'gitignore') return verdict;
    if (path === root) return 'source';
    if (packages) return packages.split('/').some(isMentioned) ? 'output' : 'packages';
    if (around === 'output') return around;
    // A `bin` may as well hold scripts, and one ignored file among them. Only a folder that is ignored whole is output.
    const ignoredWhole = isOutput(path, '/') && (verdict ?? (await judge(joinPath(path, 'any-name-at-all'), false)));
    return ignoredWhole ? 'output' : (verdict ?? 'source');
  });

  return {
    ofFolder,
    async isExcluded(path) {
      if (typeof (await ofFolder(parentPath(path))) !== 'string') return true;
      // A folder's name marks no secret file, so as a folder it meets the remaining rules.
      const verdict = await judge(path, true);
      return verdict !== undefined && verdict.rule !== 'gitignore';
    },
    async ofFile(path) {
      const zone = await ofFolder(parentPath(path));
      if (zone === 'packages') return undefined;
      if (typeof zone !== 'string') return zone;
      const verdict = await judge(path, false);
      if (verdict?.rule === 'secret-name' && zone === 'output' && CERTIFICATE_BUNDLE.test(baseName(path)))
        return undefined;
      if (verdict?.rule !== 'gitignore') return verdict;
      // Without its ignore file, git would list what that ignores as new.
      return zone === 'output' || baseName(path) === '.gitignore' || isOutput(path, '') ? undefined : verdict;
    },
  };
}
