import { baseName, displayPath } from '@codalus/protocol';
import type { Denial } from '@codalus/system/sandbox';
import type { HeldFile } from '../edits/holds.ts';
import { askUser, type Grant } from './authorize.ts';
import { hasFailed } from './results.ts';
import type { Attempt, CommandCall, CommandSources } from './types.ts';

/** What the user has said no to in a conversation, which is not asked again in it. */
export type Declined = Set<string>;

const READ_ONLY = /read-only file system|\bEROFS\b/i;

const REFUSED_FILE = /^.*(?:read-only file system|resource busy|\bEROFS\b|\bEBUSY\b).*$/gim;

/** A sentence for each held file that the output says couldn't be written. */
export function holdsMet(held: readonly HeldFile[], folder: string, output: string): string[] {
  if (held.length === 0) return [];
  const refusals = output.match(REFUSED_FILE)?.join('\n') ?? '';
  const met = held.filter(({ path }) => refusals.includes(baseName(path)));
  const said = met.map(({ path, subagent }) => `The subagent ${subagent} is changing ${displayPath(folder, path)}`);
  return [...new Set(said)].map((why) => `${why}, so it is read-only. Leave it alone until that has ended.`);
}

/** Names a refused write that no setting can allow. Only running outside the sandbox helps. */
export function protectedWrite(attempt: Attempt, { sandboxed }: Grant): string | undefined {
  if (!sandboxed || !hasFailed(attempt) || attempt.metHold) return;
  if (attempt.denials.length > 0 || !READ_ONLY.test(attempt.output.text)) return;
  return "The sandbox blocked a write: git's data, ignore files, settings and the system's folders are read-only in it.";
}

function fixFor({ kind, target, setting }: Denial): string {
  if (kind === 'host') return `Let commands reach ${target}`;
  if (kind === 'ignored') return `Let commands read and change the git-ignored ${target.slice(1)} in this folder`;
  if (kind === 'port') return `Let commands reach port ${target} on this computer`;
  return `Let commands ${setting === 'ai.sandbox.readableFolders' ? 'read' : 'read and write'} in ${target}`;
}

interface Blocked extends Pick<Grant, 'neverSent'> {
  command: string;
  denials: Denial[];
  /** What was blocked and can't be allowed. */
  cause?: string;
  again: boolean;
}

/** Offers the fix for what the sandbox blocked. Whatever the permission level, only the user widens the sandbox. */
export async function offerFixes(
  sources: CommandSources,
  { denials, cause, ...blocked }: Blocked,
  call: CommandCall,
  declined: Declined,
): Promise<'allowed' | 'outside-sandbox' | 'unchanged'> {
  const offered = denials.filter((denial) => !declined.has(denial.message));
  const causes = offered.map((denial) => ({ cause: denial.message, allow: fixFor(denial) }));
  const shown = cause && blocked.again ? [{ cause }] : causes;
  if (shown.length === 0 || call.signal.aborted) return 'unchanged';
  const { choice } = await askUser(
    sources,
    {
      ...blocked,
      kind: 'denial',
      folder: sources.workspace.folder,
      denials: shown,
    },
    call,
  );
  if (choice === 'outside-sandbox') return choice;
  if (choice === 'reject') for (const denial of offered) declined.add(denial.message);
  if (choice !== 'allow' || offered.length === 0) return 'unchanged';
  for (const denial of offered) await sources.sandbox.allow(denial);
  return 'allowed';
}
