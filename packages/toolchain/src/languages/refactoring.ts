import { type AppliedEdit, CodalusError, type OfferedAction } from '@codalus/protocol';
import type { Workspace } from '@codalus/workspace';
import type * as lsp from 'vscode-languageserver-protocol';
import type { Access, Asked, Target } from './access.ts';
import { overlap, replacesEvery, wordAt } from './positions.ts';
import type { TargetPosition } from './queries.ts';
import type { Pool } from './servers/pool.ts';
import type { Session } from './servers/session.ts';
import { uriOf } from './uris.ts';
import { type FileEdit, fileEditsOf, holdingAll, type WorkspaceEdits } from './workspace-edits.ts';

export interface ActionSearch {
  range: lsp.Range;
  only?: string;
  /** The user asked, rather than moved the caret. */
  invoked: boolean;
}

/** Changes that the user asks of a server. They bypass review, so they are not for a model to call. */
export interface Refactoring {
  rename(at: TargetPosition & { newName: string }, signal?: AbortSignal): Promise<AppliedEdit>;
  actions(search: Target & ActionSearch, signal?: AbortSignal): Promise<OfferedAction[]>;
  runAction(chosen: Target & OfferedAction, signal?: AbortSignal): Promise<AppliedEdit>;
}

const RENAME_MILLISECONDS = 120_000;
/** A server holds up typing's light bulb no longer than this. */
const ACTIONS_MILLISECONDS = 10_000;

/** Sends the waiting changes first, so that the clock read here dates the answer. */
function now(session: Session): number {
  session.texts.flush();
  return session.texts.clock();
}

export async function offeredActions(
  { document, session }: Asked,
  { range, only, invoked }: ActionSearch,
  signal?: AbortSignal,
): Promise<OfferedAction[]> {
  const asOf = now(session);
  const diagnostics = session.findings.raw(document.path).filter((found) => overlap(found.range, range));
  const context = { diagnostics, only: only ? [only] : undefined, triggerKind: invoked ? 1 : 2 };
  const params = { textDocument: { uri: uriOf(document.path) }, range, context };
  const how = { signal, milliseconds: ACTIONS_MILLISECONDS };
  const offered = await session.request<(lsp.CodeAction | lsp.Command)[] | null>(
    'textDocument/codeAction',
    params,
    how,
  );
  return (offered ?? [])
    .map((one) => (typeof one.command === 'string' ? { title: one.title, command: one } : one) as lsp.CodeAction)
    .filter(({ kind }) => !only || `${kind}.`.startsWith(`${only}.`))
    .map((action) => ({ action, asOf }));
}

export async function performAction(
  session: Session,
  { action, asOf }: OfferedAction,
  edits: WorkspaceEdits,
  signal?: AbortSignal,
): Promise<AppliedEdit> {
  const canResolve =
    !action.edit && action.data !== undefined && session.abilities.methods.includes('codeAction/resolve');
  const { edit, command } = canResolve
    ? await session.request<lsp.CodeAction>('codeAction/resolve', action, { signal })
    : action;
  const runs = command && session.commands.includes(command.command);
  if (!edit && command && !runs)
    throw new CodalusError('unsupported-edit', `"${action.title}" works only in another editor.`);
  let applied = await edits.apply(fileEditsOf(edit, session), session, asOf);
  if (!runs) return applied;

  let since = now(session);
  let failure: unknown;
  async function onEdit(next: lsp.WorkspaceEdit): Promise<void> {
    try {
      applied = await edits.apply(fileEditsOf(next, session), session, since);
      since = now(session);
    } catch (error) {
      failure = error;
      throw error;
    }
  }
  // A server may hear that its edit was refused, and report success all the same.
  await session.execute(command, onEdit, signal).catch((error) => Promise.reject(failure ?? error));
  return failure ? Promise.reject(failure) : applied;
}

export function createRefactoring(
  workspace: Workspace,
  pool: Pool,
  access: Access,
  edits: WorkspaceEdits,
): Refactoring {
  async function required(target: Target, method: string, signal?: AbortSignal): Promise<Asked> {
    const asked = await access.offering(target, method, signal);
    if (!asked) throw new CodalusError('stopped', 'The language server is no longer running.');
    return asked;
  }

  return {
    async rename({ position, newName, ...target }, signal) {
      const { document, session } = await required(target, 'textDocument/rename', signal);
      const { version } = document.state();
      const name = wordAt(document.text(), position);
      const params = { textDocument: { uri: uriOf(target.path) }, position, newName };

      async function propose(): Promise<{ files: FileEdit[]; asOf: number }> {
        const [asOf, how] = [now(session), { signal, milliseconds: RENAME_MILLISECONDS }];
        const edit = await session.request<lsp.WorkspaceEdit | null>('textDocument/rename', params, how);
        if (document.state().version !== version) {
          throw new CodalusError('stale', 'The file changed during the rename, so nothing was renamed. Try again.');
        }
        if (!edit) throw new CodalusError('no-rename', "This can't be renamed.");
        return { files: fileEditsOf(edit, session), asOf };
      }

      const first = await propose();
      const known = new Set([...session.texts.sent.values()].map(({ path }) => path));
      const unopened = [...new Set(first.files.map(({ path }) => path))].filter((path) => !known.has(path));
      if (unopened.length === 0) return edits.apply(first.files, session, first.asOf);
      // The server read those files itself: perhaps long ago, perhaps counting a BOM. Where its edits leave a doubt, it
      // gets our text, and is asked again.
      return holdingAll(workspace, unopened, async (documents) => {
        const doubtful = documents.filter((other, index) => {
          const own = first.files.flatMap((file) => (file.path === unopened[index] ? file.edits : []));
          return other.state().dirty || !replacesEvery(name, other.text(), own);
        });
        if (doubtful.length === 0) return edits.apply(first.files, session, first.asOf);
        const uses = doubtful.map((other) => pool.use(other));
        try {
          await pool.serversOf(document);
          const { files, asOf } = await propose();
          return await edits.apply(files, session, asOf);
        } finally {
          for (const end of uses) end();
        }
      });
    },
    async actions(search, signal) {
      const asked = await access.offering(search, 'textDocument/codeAction', signal);
      return asked ? offeredActions(asked, search, signal) : [];
    },
    async runAction(chosen, signal) {
      return performAction((await required(chosen, 'textDocument/codeAction', signal)).session, chosen, edits, signal);
    },
  };
}
