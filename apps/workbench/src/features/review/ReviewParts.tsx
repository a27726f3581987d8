import type { Hunk, Review } from '@codalus/protocol';
import { count } from '@codalus/protocol';
import { createEffect, createSignal, For, Index, type JSX, Show } from 'solid-js';
import { shortPath } from '../../core/session.ts';
import type { Choice } from './choice.ts';
import { FileSummary, LineCounts } from './FileSummary.tsx';

interface ReviewPartsProps {
  review: Review;
  choice: Choice;
  shown: number;
  /** Those of the file that is shown. */
  hunks: Hunk[];
  onShow(file: number, line?: number): void;
}

const ROWS_AT_ONCE = 200;

function Tick(props: { label: string; on: boolean; partly?: boolean; onChange(on: boolean): void }): JSX.Element {
  return (
    <input
      type="checkbox"
      ref={(input) => createEffect(() => Object.assign(input, { indeterminate: props.partly ?? false }))}
      aria-label={props.label}
      checked={props.on}
      onChange={({ currentTarget }) => props.onChange(currentTarget.checked)}
    />
  );
}

/** The files of a change, and the hunks of the one that is shown, each with a tick that takes it or leaves it. */
export function ReviewParts(props: ReviewPartsProps): JSX.Element {
  const { review, choice } = props;
  const [rows, setRows] = createSignal(ROWS_AT_ONCE);
  return (
    <ul class="review-parts" aria-label="Parts of the change">
      <For each={review.files.slice(0, rows())}>
        {(file, index) => (
          <li>
            <div class="review-part" classList={{ current: props.shown === index() }}>
              <Tick
                label={`Include ${shortPath(file.path)}`}
                on={!choice.isFileOff(index())}
                partly={choice.hunksOff(index()).length > 0}
                onChange={(on) => choice.setFile(index(), on)}
              />
              <button
                type="button"
                title={shortPath(file.path)}
                aria-current={props.shown === index()}
                onClick={() => props.onShow(index())}
              >
                <FileSummary file={file} />
              </button>
            </div>
            <Show when={props.shown === index() && props.hunks.length > (file.action === 'move' ? 0 : 1)}>
              <ul>
                <Index each={props.hunks}>
                  {(hunk, place) => (
                    <li class="review-part review-hunk">
                      <Tick
                        label={`Include the change at line ${hunk().line}`}
                        on={!choice.isFileOff(index()) && !choice.hunksOff(index()).includes(place)}
                        onChange={(on) => {
                          choice.setHunk(index(), place, on, props.hunks.length);
                          props.onShow(index(), hunk().line);
                        }}
                      />
                      <button type="button" onClick={() => props.onShow(index(), hunk().line)}>
                        <span>Line {hunk().line}</span> <span class="description file-remarks">{hunk().excerpt}</span>{' '}
                        <LineCounts lines={hunk()} />
                      </button>
                    </li>
                  )}
                </Index>
              </ul>
            </Show>
          </li>
        )}
      </For>
      <Show when={review.files.length > rows()}>
        <li class="review-part">
          <button type="button" class="link" onClick={() => setRows(rows() + 5 * ROWS_AT_ONCE)}>
            Show {count(review.files.length - rows(), 'more file')}
          </button>
        </li>
      </Show>
    </ul>
  );
}
