import { type Component, createContext, createMemo, type JSX, Show, useContext } from 'solid-js';
import { ColouredCode } from './ColouredCode.tsx';
import { drawInto, type Views } from './drawing.ts';
import { Formula } from './Formula.tsx';
import './markdown.css';
import {
  type CodeNode,
  type FormulaNode,
  type ImageNode,
  type LinkNode,
  type MarkdownNode,
  openableAddress,
  type ProseNode,
  type TableNode,
} from './nodes.ts';
import { parseMarkdown } from './parser.ts';

export interface Renderers {
  /** Draws a code block. The default is `ColouredCode`. */
  codeBlock?: Component<{ block: CodeNode }>;
  /** Draws an image. The default loads nothing and shows a link, since an address can carry data away. */
  image?: Component<{ image: ImageNode }>;
  /** Draws a link. The default opens web and mail addresses, and shows any other as text. */
  link?: Component<{ address: string; children: JSX.Element }>;
  /** Puts something around a table. */
  table?: Component<{ table: TableNode; children: JSX.Element }>;
  /** Draws a run of text that is in no link and no code block, from the place where it stops being plain, if it does. */
  prose?: { startIn(text: string): number | undefined; view: Component<{ text: string }> };
}

export function Link(props: { address: string; children: JSX.Element }): JSX.Element {
  function open(event: MouseEvent, address: string): void {
    event.preventDefault();
    window.open(address, '_blank', 'noopener,noreferrer');
  }

  return (
    <Show when={openableAddress(props.address)} fallback={<span title={props.address}>{props.children}</span>}>
      {(address) => (
        <a href={address()} title={address()} rel="noopener noreferrer" onClick={(event) => open(event, address())}>
          {props.children}
        </a>
      )}
    </Show>
  );
}

const InLink = createContext(false);

/** Inside a link, as a badge is, it is only that link's text. A click would open both addresses. */
export function ImageLink(props: { image: ImageNode }): JSX.Element {
  const text = <>Image: {props.image.description || props.image.address}</>;
  return useContext(InLink) ? text : <Link address={props.image.address}>{text}</Link>;
}

function withProse(nodes: readonly MarkdownNode[], prose: Renderers['prose']): readonly MarkdownNode[] {
  return nodes.flatMap((node): MarkdownNode | MarkdownNode[] => {
    if (typeof node !== 'string') return node;
    const start = prose?.startIn(node);
    return start === undefined ? node : [node.slice(0, start), { kind: 'prose', text: node.slice(start) }];
  });
}

function viewsOf(renderers: Renderers): Views {
  const {
    codeBlock: Code = ColouredCode,
    image: Image = ImageLink,
    link: Anchor = Link,
    table: Table,
    prose,
  } = renderers;
  return {
    expand: prose && ((nodes) => withProse(nodes, prose)),
    draw(node) {
      switch (node().kind) {
        case 'prose':
          return prose && <prose.view text={(node() as ProseNode).text} />;
        case 'formula':
          return <Formula formula={node() as FormulaNode} />;
        case 'table': {
          const table = <Nodes nodes={(node() as TableNode).children} renderers={renderers} />;
          return Table ? <Table table={node() as TableNode}>{table}</Table> : table;
        }
        case 'link': {
          const address = createMemo(() => (node() as LinkNode).address);
          const label = document.createElement('span');
          const image: Renderers['image'] = (own) => (
            <InLink.Provider value={true}>
              <Image {...own} />
            </InLink.Provider>
          );
          drawInto(label, () => (node() as LinkNode).children, viewsOf({ image }));
          return <Anchor address={address()}>{label}</Anchor>;
        }
        case 'code':
          return <Code block={node() as CodeNode} />;
        case 'image':
          return <Image image={node() as ImageNode} />;
        case 'task':
          return <input type="checkbox" aria-label="Done" disabled checked={(node() as { done: boolean }).done} />;
      }
    },
  };
}

export function Nodes(props: { nodes: MarkdownNode[]; renderers: Renderers; class?: string }): JSX.Element {
  const element = (<div class={props.class} />) as HTMLElement;
  drawInto(element, () => props.nodes, viewsOf(props.renderers));
  return element;
}

/** Draws Markdown as DOM nodes. Nothing in the text is ever read as HTML. */
export function Markdown(props: Renderers & { text: string }): JSX.Element {
  return <Nodes class="markdown" nodes={parseMarkdown(props.text)} renderers={props} />;
}
