import type { TurnChanges, TurnFile } from '@codalus/protocol';
import { count } from '@codalus/protocol';
import { createMemo, createSignal, For, type JSX, lazy, Show } from 'solid-js';
import { Portal } from 'solid-js/web';
import { host } from '../../core/host.ts';
import { shortPath } from '../../core/session.ts';
import { Icon, IconButton } from '../../ui/Icon.tsx';
import { FileSummary } from '../review/FileSummary.tsx';
import { CardFrame } from './CardFrame.tsx';
import { changesOf, startRestore, type TurnProps } from './state.ts';

const ChangeDialog = lazy(async () => ({ default: (await import('./ChangeDialog.tsx')).ChangeDialog }));

const MOST_NOTES = 3;
const SHARED = 'A shared file changed while several agents ran programs, so any of them may have done it.';

const isRevertible = (file: TurnFile): boolean => !file.unrestorable && file.reverted !== 'wholly';

function notesOn({ files, problems }: TurnChanges): string[] {
  const lost = files.filter((file) => file.unrestorable);
  const named = lost
    .slice(0, MOST_NOTES)
    .map((file) => `${shortPath(file.path)} can't be reverted: ${file.unrestorable}.`);
  const more = lost.length > MOST_NOTES ? [`Nor can ${count(lost.length - MOST_NOTES, 'other file')}.`] : [];
  return [...problems, ...named, ...more, ...(files.some(({ shared }) => shared) ? [SHARED] : [])];
}

function Card(props: TurnProps & { changes: TurnChanges }): JSX.Element {
  const [opened, setOpened] = createSignal<TurnFile>();
  const files = (): TurnFile[] => props.changes.files;
  const undoable = (): string | undefined => {
    const last = changesOf(props.conversation).undoable;
    return last?.turn === props.turn ? (last.kind === 'rewind' ? 'Undo Rewind…' : 'Undo Revert…') : undefined;
  };
  const subagents = createMemo(() => [...new Set(files().flatMap((file) => file.subagents ?? []))]);
  const filesOf = (name: string): TurnFile[] => files().filter((file) => file.subagents?.includes(name));
  const revert = (path?: string, subagent?: string): Promise<void> =>
    startRestore(() => host.changes.revert({ conversation: props.conversation, turn: props.turn, path, subagent }));

  return (
    <CardFrame
      files={files()}
      actions={
        <>
          <Show when={undoable()}>
            <button
              type="button"
              class="button small"
              disabled={props.busy}
              onClick={() => startRestore(() => host.changes.undo({ conversation: props.conversation }))}
            >
              {undoable()}
            </button>
          </Show>
          <Show when={files().some(isRevertible)}>
            <button type="button" class="button small" disabled={props.busy} onClick={() => revert()}>
              Revert All…
            </button>
          </Show>
        </>
      }
      row={(file) => (
        <li>
          <button
            type="button"
            class="change-card-file"
            title={`Show the changes to ${shortPath(file().path)}`}
            onClick={() => setOpened(file())}
          >
            <FileSummary file={file()} />
          </button>
          <Show when={file().reverted}>
            <span class="badge">{file().reverted === 'wholly' ? 'reverted' : 'partly reverted'}</span>
          </Show>
          <Show when={file().unrestorable}>
            <Icon name="warning" class="tone-warning" label={`Can't be reverted: ${file().unrestorable}`} />
          </Show>
          <Show when={isRevertible(file())}>
            <IconButton
              icon="discard"
              label={`Revert ${shortPath(file().path)}…`}
              disabled={props.busy}
              onClick={() => revert(file().path)}
            />
          </Show>
        </li>
      )}
    >
      <Show when={subagents().length > 0}>
        <ul class="change-card-subagents" aria-label="By subagent">
          <For each={subagents()}>
            {(name) => (
              <li>
                <Icon name="hubot" />
                <span class="label">{name}</span>{' '}
                <span class="description file-remarks">{count(filesOf(name).length, 'file')}</span>
                <Show when={filesOf(name).some(isRevertible)}>
                  <IconButton
                    icon="discard"
                    label={`Revert the Changes of ${name}…`}
                    disabled={props.busy}
                    onClick={() => revert(undefined, name)}
                  />
                </Show>
              </li>
            )}
          </For>
        </ul>
      </Show>
      <For each={notesOn(props.changes)}>{(note) => <p class="change-card-note">{note}</p>}</For>
      <Show when={opened()} keyed>
        {(file) => (
          <Portal>
            <ChangeDialog {...props} file={file} onRevert={() => revert(file.path)} onClose={() => setOpened()} />
          </Portal>
        )}
      </Show>
    </CardFrame>
  );
}

/** The files that an answer changed, by edits or by commands. It draws nothing when there are none. */
export function ChangeCard(props: TurnProps): JSX.Element {
  const changes = createMemo(() => changesOf(props.conversation).turns.find(({ turn }) => turn === props.turn));
  return <Show when={changes()}>{(found) => <Card {...props} changes={found()} />}</Show>;
}
