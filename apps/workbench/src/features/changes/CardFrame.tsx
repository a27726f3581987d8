import { type ChangedFile, count } from '@codalus/protocol';
import { createSignal, Index, type JSX, Show } from 'solid-js';
import { LineCounts } from '../review/FileSummary.tsx';
import './changes.css';

const FIRST_ROWS = 8;
const MORE_ROWS = 200;

function totalOf(files: readonly ChangedFile[]): ChangedFile['lines'] {
  const sum = (side: 'added' | 'removed'): number => files.reduce((all, { lines }) => all + (lines?.[side] ?? 0), 0);
  return { added: sum('added'), removed: sum('removed') };
}

export interface CardFrameProps<File extends ChangedFile> {
  files: readonly File[];
  /** A file's items in the list. */
  row(file: () => File): JSX.Element;
  actions?: JSX.Element;
  /** What follows the list. */
  children: JSX.Element;
}

export function CardFrame<File extends ChangedFile>(props: CardFrameProps<File>): JSX.Element {
  const [rows, setRows] = createSignal(FIRST_ROWS);
  return (
    // biome-ignore lint/a11y/useSemanticElements: it groups results, not the fields of a form
    <div class="change-card" role="group" aria-label="Changed files">
      <div class="change-card-heading">
        <span class="label">{count(props.files.length, 'file')} changed</span>
        <LineCounts lines={totalOf(props.files)} />
        <span class="change-card-actions">{props.actions}</span>
      </div>
      <ul>
        <Index each={props.files.slice(0, rows())}>{props.row}</Index>
        <Show when={props.files.length > rows()}>
          <li>
            <button type="button" class="change-card-file link" onClick={() => setRows(rows() + MORE_ROWS)}>
              Show {count(props.files.length - rows(), 'more file')}
            </button>
          </li>
        </Show>
      </ul>
      {props.children}
    </div>
  );
}
