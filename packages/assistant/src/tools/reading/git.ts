import type { Tool, ToolOutput } from '@codalus/chat';
import { cleared } from '@codalus/gate';
import { CodalusError, count, type GitChange, type GitCommit, isInside } from '@codalus/protocol';
import { branchChanges, changesIn, log, type Repository, readCommit, readStatus } from '@codalus/workspace/git';
import * as z from 'zod';
import { createPatcher, PATCHES_AT_ONCE, type Sides } from '../../diffs/patch.ts';
import { shownChanges } from '../../diffs/renames.ts';
import { uncommitted } from '../../diffs/uncommitted.ts';
import { defineTool } from '../define.ts';
import { laidOut, nameOf, RESULT_CHARACTERS, resolvePath, type Sources, shortened } from './sources.ts';

const MOST_CHANGES = 200;
const DEFAULT_COMMITS = 20;
/** A name, a hash or one of their ancestors. `HEAD:path` would name a file, and `:/text` search. */
const REVISION = /^\w[\w./@~^-]*$/;

function changeLine(sources: Sources, { kind, path, from }: GitChange): string {
  return `${kind}: ${from ? `${nameOf(sources, from)} -> ` : ''}${nameOf(sources, path)}`;
}

function commitLine({ hash, time, author, subject }: GitCommit): string {
  return `${hash.slice(0, 10)} ${new Date(time).toISOString().slice(0, 10)} ${author}: ${subject}`;
}

function under(folder: string, changes: readonly GitChange[]): GitChange[] {
  return changes.filter(({ path, from = path }) => isInside(folder, path) || isInside(folder, from));
}

/** The folder or file that a call is about. Of a larger repository, only the open folder is told of. */
function scopeOf(sources: Sources, given: string | undefined): string {
  const path = resolvePath(sources, given);
  if (isInside(resolvePath(sources), path)) return path;
  throw new CodalusError('outside', `${given} is outside the workspace.`);
}

async function clearLines({ gate }: Sources, lines: readonly string[], outcome: string): Promise<ToolOutput> {
  const { text } = await gate.clear(lines.join('\n'));
  return { text, outcome, details: [{ type: 'text', text }] };
}

export function gitStatusTool(sources: Sources): Tool {
  return defineTool({
    name: 'git_status',
    description: cleared`Show the branch and the changed files.`,
    kind: 'read',
    access: 'read',
    input: z.object({}),
    async run(_input, { signal }) {
      const { branch, head, upstream, interrupted, groups } = await readStatus(await sources.repository(), signal);
      const lines = [branch ? `On branch ${branch}` : `Detached at ${head?.slice(0, 10)}`];
      if (upstream) lines.push(`${upstream.ahead} ahead of and ${upstream.behind} behind ${upstream.name}`);
      if (interrupted) lines.push(`A ${interrupted} is in progress.`);
      const titles = {
        conflicts: 'Conflicts',
        staged: 'Staged',
        changes: 'Not staged',
        untracked: 'Untracked',
      } as const;
      let changed = 0;
      for (const group of ['conflicts', 'staged', 'changes', 'untracked'] as const) {
        const changes = under(resolvePath(sources), groups[group]);
        const shown = changes.slice(0, MOST_CHANGES);
        const verdicts = await sources.gate.judgeAll(shown.map(({ path }) => path));
        changed += changes.length;
        if (changes.length > 0) lines.push(`${titles[group]}:`);
        lines.push(
          ...shown.map(
            (change, index) => `  ${changeLine(sources, change)}${verdicts[index]?.sent ? '' : ' (never sent)'}`,
          ),
        );
        if (changes.length > shown.length) lines.push(`  … and ${changes.length - shown.length} more`);
      }
      const unsaved = sources.workspace.documents.unsaved().filter((path) => isInside(resolvePath(sources), path));
      if (changed === 0) lines.push('No changes on disk.');
      if (unsaved.length > 0)
        lines.push(
          `Unsaved in the editor: ${unsaved
            .slice(0, MOST_CHANGES)
            .map((path) => nameOf(sources, path))
            .join(', ')}`,
        );
      return clearLines(sources, lines, count(changed, 'change'));
    },
  });
}

const diffInput = z.object({
  path: z.string().optional(),
  staged: z.boolean().optional(),
  branch: z.boolean().optional(),
  commit: z.string().optional().describe('Show this commit instead'),
});

async function sidesOf(
  { workspace }: Sources,
  repository: Repository,
  { staged, branch, commit: revision }: z.infer<typeof diffInput>,
  signal: AbortSignal,
): Promise<Sides & { commit?: GitCommit }> {
  if (revision) {
    if (!REVISION.test(revision) || revision.includes('..'))
      throw new CodalusError('bad-arguments', 'Name one commit, by hash, branch or tag.');
    const { commit, changes } = await readCommit(repository, revision, signal);
    return { changes, commit, before: commit.parents[0], after: commit.hash };
  }
  if (branch) {
    const { changes, start } = await branchChanges(repository, undefined, signal);
    return { changes, before: start, after: 'HEAD' };
  }
  if (staged) return { changes: await changesIn(repository, 'staged', signal), before: 'HEAD', after: 'index' };
  return uncommitted(repository, workspace.documents.unsaved(), signal);
}

export function gitDiffTool(sources: Sources): Tool {
  return defineTool({
    name: 'git_diff',
    description: cleared`Show the changes since the last commit, the staged ones, or the branch's.`,
    kind: 'read',
    access: 'read',
    input: diffInput,
    describe: ({ path, staged, branch, commit }) => ({
      target: [commit ?? (branch ? 'branch' : staged && 'staged'), path].filter(Boolean).join(' '),
    }),
    async run(given, { signal }) {
      const repository = await sources.repository();
      const sides = await sidesOf(sources, repository, given, signal);
      const { commit } = sides;
      const all = under(scopeOf(sources, given.path), sides.changes);
      const changes = all.slice(0, MOST_CHANGES);
      const shown =
        changes.length > 0
          ? await shownChanges(sources.gate, repository, changes, commit?.hash ?? 'HEAD', signal)
          : undefined;
      const blocks: string[] = commit
        ? [shortened((await sources.gate.clear(`${commitLine(commit)}\n${commit.body}`.trim())).text, 4000)]
        : [];
      const quoted: string[] = [];
      let room = RESULT_CHARACTERS;
      const patchOf = createPatcher(sources.gate, repository, { ...sides, changes }, signal);
      const headings = await Promise.all(changes.map((change) => sources.gate.clear(changeLine(sources, change))));
      // A file that has gone may just have moved to where git, and a model, don't look.
      const waiting = changes.filter((change) => change.kind !== 'deleted' && shown?.has(change));
      const patches = new Map<GitChange, Promise<string>>();
      for (const [index, change] of changes.entries()) {
        const heading = headings[index]?.text;
        if (change.kind === 'deleted') blocks.push(`${heading}`);
        else if (!shown?.has(change)) blocks.push(`${heading} (never sent)`);
        else if (room <= 0) blocks.push(`${heading} (no room: ask for it by path)`);
        else {
          for (const each of patches.has(change) ? [] : waiting.splice(0, PATCHES_AT_ONCE))
            patches.set(
              each,
              patchOf(each).catch(() => '(not text that can be compared)'),
            );
          const patch = (await patches.get(change)) ?? '';
          blocks.push(`${heading}\n${shortened(patch, room)}`);
          quoted.push(change.path, change.from ?? change.path);
          room -= patch.length;
        }
        signal.throwIfAborted();
      }
      if (all.length > changes.length) blocks.push(`… and ${all.length - changes.length} more files.`);
      const text = await laidOut(sources, blocks.join('\n\n') || 'No changes.');
      return { text, outcome: count(all.length, 'file'), sources: quoted, details: [{ type: 'text', text }] };
    },
  });
}

export function gitLogTool(sources: Sources): Tool {
  return defineTool({
    name: 'git_log',
    description: cleared`List recent commits.`,
    kind: 'read',
    access: 'read',
    input: z.object({ path: z.string().optional(), limit: z.int().min(1).max(200).optional() }),
    describe: ({ path }) => ({ target: path }),
    async run({ path: given, limit = DEFAULT_COMMITS }, { signal }) {
      const repository = await sources.repository();
      const scope = scopeOf(sources, given);
      const commits = await log(repository, { limit, path: scope === repository.root ? undefined : scope, signal });
      return clearLines(
        sources,
        commits.length > 0 ? commits.map(commitLine) : ['No commits.'],
        count(commits.length, 'commit'),
      );
    },
  });
}
