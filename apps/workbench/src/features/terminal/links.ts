import { WebLinksAddon } from '@xterm/addon-web-links';
import type { IBufferCellPosition, ILink, Terminal } from '@xterm/xterm';
import { openInBrowser } from '../../core/browser.ts';
import { host } from '../../core/host.ts';
import { isMac } from '../../core/session.ts';
import { openFile } from '../../editors/tabs.ts';
import { type FileReference, fileReferences } from './file-references.ts';

/** A wrapped line is read this far each way from the row under the pointer. */
const MOST_ROWS = 4;
const MOST_NAMES = 100;
const LONGEST_NAME = 1000;

/** A plain click only focuses or selects, so that a click into the terminal never opens something by chance. */
const wantsToFollow = (event: MouseEvent): boolean => (isMac ? event.metaKey : event.ctrlKey);

/** The whole line that a row is part of, with the cell of each character, since wide ones take two. */
function lineAround(xterm: Terminal, row: number): { text: string; cells: IBufferCellPosition[] } {
  const buffer = xterm.buffer.active;
  let first = row;
  while (first > row - MOST_ROWS && buffer.getLine(first)?.isWrapped) first--;
  const cells: IBufferCellPosition[] = [];
  let text = '';
  for (let y = first; y <= row + MOST_ROWS && (y === first || buffer.getLine(y)?.isWrapped); y++) {
    for (let x = 0; x < xterm.cols; x++) {
      const cell = buffer.getLine(y)?.getCell(x);
      if (cell?.getWidth()) text += cell.getChars() || ' ';
      while (cells.length < text.length) cells.push({ x: x + 1, y: y + 1 });
    }
  }
  return { text: text.trimEnd(), cells };
}

/** Makes web addresses, and the names of files that exist, open on Ctrl+click. */
export function addLinks(xterm: Terminal, id: string): void {
  const hint = (what: string): void =>
    xterm.element?.setAttribute('title', `${what} (${isMac ? 'Cmd' : 'Ctrl'}+click)`);
  const leave = (): void => xterm.element?.removeAttribute('title');
  // A program can show one text and link to another address, so the hint always names the real one.
  const hover = (_: MouseEvent, address: string): void => hint(`Open ${address}`);
  const activate = (event: MouseEvent, address: string): void => {
    if (wantsToFollow(event) && /^https?:\/\//i.test(address)) openInBrowser(address);
  };
  xterm.options.linkHandler = { activate, hover, leave };
  xterm.loadAddon(new WebLinksAddon(activate, { hover, leave }));

  async function fileLinks(row: number): Promise<ILink[]> {
    const { text, cells } = lineAround(xterm, row);
    const references = fileReferences(text)
      .filter(({ name }) => name.length <= LONGEST_NAME)
      .slice(0, MOST_NAMES);
    if (references.length === 0) return [];
    const paths = await host.terminal.findFiles({ id, names: references.map(({ name }) => name) });
    const taken: FileReference[] = [];
    return references.flatMap((reference, index): ILink[] => {
      const { start, end, line, column } = reference;
      const [path, first, last] = [paths[index], cells[start], cells[end - 1]];
      if (!path || !first || !last || taken.some((other) => other.start < end && start < other.end)) return [];
      taken.push(reference);
      return [
        {
          text: text.slice(start, end),
          range: { start: first, end: last },
          activate: (event) => wantsToFollow(event) && openFile(path, { line, column }),
          hover: () => hint(`Open ${path}`),
          leave,
        },
      ];
    });
  }

  xterm.registerLinkProvider({
    provideLinks: (row, provide) => void fileLinks(row - 1).then(provide, () => provide(undefined)),
  });
}
