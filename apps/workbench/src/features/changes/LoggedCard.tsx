import { createMemo, createSignal, For, type JSX, Show, untrack } from 'solid-js';
import { shortPath } from '../../core/session.ts';
import { openFile } from '../../editors/tabs.ts';
import { IconButton } from '../../ui/Icon.tsx';
import { conversation } from '../chat/conversation.ts';
import { DetailText } from '../chat/Steps.tsx';
import { FileSummary } from '../review/FileSummary.tsx';
import { CardFrame } from './CardFrame.tsx';
import { type LoggedFile, loggedChanges } from './logged-changes.ts';

function Row(props: { file: LoggedFile }): JSX.Element {
  const [open, setOpen] = createSignal(false);
  const { path, diffs, action } = props.file;
  return (
    <>
      <li>
        <Show
          when={diffs.length > 0}
          fallback={
            <span class="change-card-file">
              <FileSummary file={props.file} />
            </span>
          }
        >
          <button
            type="button"
            class="change-card-file"
            title={`Show the changes to ${shortPath(path)}`}
            aria-expanded={open()}
            onClick={() => setOpen(!open())}
          >
            <FileSummary file={props.file} />
          </button>
        </Show>
        <Show when={action !== 'delete'}>
          <IconButton icon="go-to-file" label={`Open ${shortPath(path)}`} onClick={() => openFile(path)} />
        </Show>
      </li>
      <Show when={open()}>
        <li class="change-card-diffs">
          <For each={diffs}>{(diff) => <DetailText detail={diff} />}</For>
        </li>
      </Show>
    </>
  );
}

/** The change card of an answer that has no checkpoint, because it was read from a file or forked. */
export function LoggedCard(props: { turn: number }): JSX.Element {
  // Such a turn has ended, so this needn't follow the conversation.
  const changes = createMemo(() => {
    const state = untrack(conversation);
    return state && loggedChanges(state, props.turn);
  });
  return (
    <Show when={changes()?.files.length ? changes() : undefined}>
      {(found) => (
        <CardFrame files={found().files} row={(file) => <Row file={file()} />}>
          <p class="change-card-note">
            The edits as they were made. A reopened or forked conversation can't revert them
            {found().ranCommands ? ", and doesn't list what its commands changed." : '.'}
          </p>
        </CardFrame>
      )}
    </Show>
  );
}
