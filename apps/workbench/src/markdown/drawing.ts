// Nodes become DOM here, and the DOM follows them as they change. Elements and text need no reactive computations, which
// for a long answer would outweigh the DOM itself many times over.
import {
  type Accessor,
  batch,
  createComputed,
  createRoot,
  createSignal,
  getOwner,
  type JSX,
  type Owner,
  onCleanup,
  untrack,
} from 'solid-js';
import { insert } from 'solid-js/web';
import type { ElementNode, MarkdownNode } from './nodes.ts';

/** What stands for anything but an element or text. */
export type ViewNode = Exclude<MarkdownNode, string | ElementNode>;

export interface Views {
  /** The node keeps its kind. */
  draw(node: Accessor<ViewNode>): JSX.Element;
  /** Gives the nodes to draw in place of an element's own children. */
  expand?(nodes: readonly MarkdownNode[]): readonly MarkdownNode[];
}

interface Drawn {
  node: MarkdownNode;
  /** Its element or text. For a view, the marker that follows what it draws. */
  last: ChildNode;
  children?: Drawn[];
  view?: { update(node: ViewNode): void; dispose(): void };
}

interface Setting {
  views?: Views;
  owner: Owner | null;
}

const typeOf = (node: MarkdownNode): string =>
  typeof node === 'string' ? '#text' : node.kind === 'element' ? node.tag : `#${node.kind}`;

/** Assigning to a text node collapses a selection in it, so only the end that differs is replaced. */
export function changeText(node: Text, before: string, text: string): void {
  if (text === before) return;
  let same = 0;
  while (same < text.length && text[same] === before[same]) same++;
  node.replaceData(same, before.length - same, text.slice(same));
}

function changeAttributes(element: Element, before: ElementNode['attributes'], now: ElementNode['attributes']): void {
  for (const name in before) if (now?.[name] === undefined) element.removeAttribute(name);
  for (const name in now)
    if (now[name] !== undefined && now[name] !== before?.[name]) element.setAttribute(name, String(now[name]));
}

function release({ children, view }: Drawn): void {
  children?.forEach(release);
  view?.dispose();
}

function add(parent: Element, node: MarkdownNode, next: Node | null, setting: Setting): Drawn {
  if (typeof node === 'string') return { node, last: parent.insertBefore(new Text(node), next) };
  if (node.kind === 'element') {
    const element = document.createElement(node.tag);
    const children: Drawn[] = [];
    changeAttributes(element, undefined, node.attributes);
    change(element, children, node.children, setting);
    return { node, last: parent.insertBefore(element, next), children };
  }
  const last = parent.insertBefore(new Text(), next);
  return createRoot((dispose) => {
    const [current, update] = createSignal(node);
    insert(parent, setting.views?.draw(current), last);
    return { node, last, view: { update, dispose } };
  }, setting.owner);
}

function update(drawn: Drawn, node: MarkdownNode, setting: Setting): void {
  const before = drawn.node;
  drawn.node = node;
  if (typeof node === 'string') changeText(drawn.last as Text, before as string, node);
  else if (node.kind === 'element') {
    changeAttributes(drawn.last as Element, (before as ElementNode).attributes, node.attributes);
    change(drawn.last as Element, drawn.children ?? [], node.children, setting);
  } else drawn.view?.update(node);
}

/** Gives what followed it. */
function erase(parent: Element, drawn: Drawn, previous: Drawn | undefined): ChildNode | null {
  const next = drawn.last.nextSibling;
  release(drawn);
  while (drawn.last.parentNode) (previous ? previous.last.nextSibling : parent.firstChild)?.remove();
  return next;
}

/** Keeps the DOM of a node that keeps its type, so growing text loses neither a selection nor a scroll position. */
function change(parent: Element, drawn: Drawn[], given: readonly MarkdownNode[], setting: Setting): void {
  const nodes = setting.views?.expand?.(given) ?? given;
  while (drawn.length > nodes.length) erase(parent, drawn.pop() as Drawn, drawn.at(-1));
  nodes.forEach((node, index) => {
    const old = drawn[index];
    if (node === old?.node) return;
    if (old && typeOf(node) === typeOf(old.node)) update(old, node, setting);
    else drawn[index] = add(parent, node, old ? erase(parent, old, drawn[index - 1]) : null, setting);
  });
}

/** Fills an empty element with the nodes, and follows them. Without `views` they can only be elements and text. */
export function drawInto(parent: Element, nodes: Accessor<readonly MarkdownNode[]>, views?: Views): void {
  const drawn: Drawn[] = [];
  const setting = { views, owner: getOwner() };
  createComputed(() => {
    const current = nodes();
    batch(() => untrack(() => change(parent, drawn, current, setting)));
  });
  onCleanup(() => drawn.forEach(release));
}
