import { count, figure, tokensIn, type UsageRow } from '@codalus/protocol';
import { createMemo, createSignal, For, Index, type JSX, Show } from 'solid-js';
import { Stack } from './charts.tsx';
import { compact, costText, TOKEN_KINDS } from './figures.ts';

const PAGE = 50;

interface UsageTableProps<Row> {
  heading: string;
  rows: Row[];
  name(row: Row): JSX.Element;
  cost?(row: Row): JSX.Element;
}

/** Its rows keep their elements when the figures change, and so the focus stays where it is. */
export function UsageTable<Row extends UsageRow>(props: UsageTableProps<Row>): JSX.Element {
  const [shown, setShown] = createSignal(PAGE);
  const most = createMemo(() => props.rows.reduce((largest, row) => Math.max(largest, tokensIn(row)), 0));
  return (
    <>
      <table class="usage-table">
        <thead>
          <tr>
            <th scope="col">{props.heading}</th>
            <th scope="col">Requests</th>
            <For each={TOKEN_KINDS}>{({ label }) => <th scope="col">{label}</th>}</For>
            <th scope="col">Cost</th>
          </tr>
        </thead>
        <tbody>
          <Index each={props.rows.slice(0, shown())}>
            {(row) => (
              <tr>
                <th scope="row">
                  <div class="usage-name">{props.name(row())}</div>
                  <Stack totals={row()} of={most()} along="width" />
                </th>
                <td>{figure(row().requests)}</td>
                <For each={TOKEN_KINDS}>
                  {({ key }) => (
                    <td classList={{ 'tone-muted': row()[key] === 0 }} title={count(row()[key], 'token')}>
                      {compact(row()[key])}
                    </td>
                  )}
                </For>
                <td>{props.cost ? props.cost(row()) : costText(row())}</td>
              </tr>
            )}
          </Index>
        </tbody>
      </table>
      <Show when={props.rows.length > shown()}>
        <button type="button" class="button small usage-more" onClick={() => setShown(shown() + 4 * PAGE)}>
          Show More
        </button>
      </Show>
    </>
  );
}
