import type { JSX } from 'solid-js';
import { Nodes, type TableNode } from '../../../markdown/index.ts';
import { IconButton } from '../../../ui/Icon.tsx';
import { enlarge } from './Lightbox.tsx';

export function Table(props: { table: TableNode; children: JSX.Element }): JSX.Element {
  function open(): void {
    const { children } = props.table;
    const content = (): JSX.Element => <Nodes class="markdown" nodes={children} renderers={{}} />;
    enlarge({ title: 'Table', kind: 'text', content });
  }

  return (
    <div class="chat-table">
      {props.children}
      <IconButton icon="screen-full" label="Expand Table" onClick={open} />
    </div>
  );
}
