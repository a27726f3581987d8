import type { Comparison, TurnFile } from '@codalus/protocol';
import { createSignal, type JSX, Show } from 'solid-js';
import { host } from '../../core/host.ts';
import { showError } from '../../core/notifications.ts';
import { shortPath } from '../../core/session.ts';
import { openFile } from '../../editors/tabs.ts';
import { Banner } from '../../ui/Banner.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { FileIcon } from '../../ui/FileLabel.tsx';
import { ComparisonView } from '../review/ComparisonView.tsx';
import { LineCounts, remarksOn } from '../review/FileSummary.tsx';
import type { TurnProps } from './state.ts';
import '../review/review.css';

interface ChangeDialogProps extends TurnProps {
  file: TurnFile;
  onRevert(): void;
  onClose(): void;
}

/** What one answer did to one file. */
export function ChangeDialog(props: ChangeDialogProps): JSX.Element {
  const { conversation, turn, file, onRevert, onClose } = props;
  const [comparison, setComparison] = createSignal<Comparison | null>();
  host.changes.compare({ conversation, turn, path: file.path }).then(setComparison, showError);
  const closeAnd = (action: () => unknown) => (): void => {
    onClose();
    action();
  };
  return (
    <Dialog label="Changes" class="review" onCancel={onClose}>
      <div class="review-heading">
        <h2>Changes</h2>
        <FileIcon path={file.path} />
        <span class="review-path">{shortPath(file.path)}</span>
        <span class="description">{remarksOn(file)}</span>
        <LineCounts lines={file.lines} />
      </div>
      <Show when={file.unrestorable}>
        <Banner icon="warning">This can't be reverted: {file.unrestorable}.</Banner>
      </Show>
      <div class="review-body">
        <ComparisonView file={file} comparison={comparison()} />
      </div>
      <div class="review-footer">
        <span class="description">
          {(comparison()?.hunks.length ?? 0) > 1 && 'Revert… lets you pick single hunks.'}
        </span>
        <Show when={file.action !== 'delete' && comparison()}>
          <button
            type="button"
            class="button"
            onClick={closeAnd(() => openFile(file.path, { line: comparison()?.hunks[0]?.line }))}
          >
            Open File
          </button>
        </Show>
        <Show when={!file.unrestorable && file.reverted !== 'wholly'}>
          <button type="button" class="button" disabled={props.busy} onClick={closeAnd(onRevert)}>
            Revert…
          </button>
        </Show>
        <button type="button" class="button primary" autofocus onClick={onClose}>
          Close
        </button>
      </div>
    </Dialog>
  );
}
