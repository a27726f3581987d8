import { createEffect, createMemo, Index, type JSX, Show } from 'solid-js';
import { shortPath } from '../../../core/session.ts';
import { openFile } from '../../../editors/tabs.ts';
import { changeText, Link, type Renderers } from '../../../markdown/index.ts';
import type { FileReference } from '../../terminal/file-references.ts';
import { fileNamed } from './named-files.ts';
import { pathReferences, referenceInAddress } from './path-references.ts';

interface Found extends Pick<FileReference, 'line' | 'column'> {
  path: string;
}

function found(reference: FileReference | undefined): Found | undefined {
  const path = reference && fileNamed(reference.name);
  return path ? { path, line: reference.line, column: reference.column } : undefined;
}

function FileLink(props: { to: Found; children: JSX.Element }): JSX.Element {
  const place = (): string => `${shortPath(props.to.path)}${props.to.line ? `:${props.to.line}` : ''}`;
  function open(event: MouseEvent): void {
    event.preventDefault();
    openFile(props.to.path, { line: props.to.line, column: props.to.column });
  }
  return (
    <a class="chat-path" href={`#${place()}`} title={`Open ${place()}`} onClick={open}>
      {props.children}
    </a>
  );
}

interface Piece {
  text: string;
  to?: Found;
}

function piecesOf(text: string, references: readonly FileReference[]): Piece[] {
  const taken: (FileReference & { to: Found })[] = [];
  for (const reference of references) {
    const to = found(reference);
    if (to && !taken.some(({ start, end }) => start < reference.end && reference.start < end))
      taken.push({ ...reference, to });
  }
  const pieces: Piece[] = [];
  let at = 0;
  for (const { start, end, to } of taken.sort((a, b) => a.start - b.start)) {
    pieces.push({ text: text.slice(at, start) }, { text: text.slice(start, end), to });
    at = end;
  }
  return [...pieces, { text: text.slice(at) }];
}

function growingText(text: () => string): Text {
  const node = new Text(text());
  createEffect(() => changeText(node, node.data, text()));
  return node;
}

/** Text in which the names of the workspace's files are links. */
export function Prose(props: { text: string }): JSX.Element {
  const references = createMemo(() => pathReferences(props.text));
  return (
    <Index each={piecesOf(props.text, references())}>
      {(piece) => {
        const text = growingText(() => piece().text);
        return (
          <Show when={piece().to} fallback={text}>
            {(to) => <FileLink to={to()}>{text}</FileLink>}
          </Show>
        );
      }}
    </Index>
  );
}

export const ANSWER_PROSE: Renderers['prose'] = {
  view: Prose,
  startIn(text) {
    const references = pathReferences(text);
    return references.length > 0 ? Math.min(...references.map(({ start }) => start)) : undefined;
  },
};

/** A Markdown link, which may lead to a file of the workspace. */
export function AnswerLink(props: { address: string; children: JSX.Element }): JSX.Element {
  return (
    <Show when={found(referenceInAddress(props.address))} fallback={<Link {...props} />}>
      {(to) => <FileLink to={to()}>{props.children}</FileLink>}
    </Show>
  );
}
