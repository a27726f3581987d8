import { onResize } from './resizing.ts';
import './tree.css';
import { createEffect, createMemo, createSignal, createUniqueId, For, type JSX, on, Show } from 'solid-js';
import { type MenuEntry, showContextMenu, showMenuUnder } from '../core/menus.ts';
import { Icon } from './Icon.tsx';
import { createTreeSelection, type TreeSelection } from './tree-selection.ts';

export interface TreeRow {
  id: string;
  depth: number;
  /** What typing a few letters jumps to. */
  label: string;
  /** Absent on a leaf. */
  expanded?: boolean;
}

interface TreeProps<Row extends TreeRow> {
  label: string;
  /** The rows on show, flat and in order. A row keeps its element for as long as its id stays. */
  rows: readonly Row[];
  selection?: TreeSelection;
  multiple?: boolean;
  /** Takes the focus when its view is shown. */
  autofocus?: boolean;
  onToggle?(row: Row): void;
  /** For a leaf. A click or Space previews; a double click or Enter opens for good. */
  onOpen?(row: Row, how: { preview: boolean }): void;
  /** Without a row, for the space under the last one. */
  menu?(row: Row | undefined): MenuEntry[];
  rowProps?(row: Row): JSX.HTMLAttributes<HTMLDivElement>;
  children(row: () => Row): JSX.Element;
}

const ROW_HEIGHT = 24;
const INDENT = 12;
const SPARE_ROWS = 8;
const TYPE_AHEAD_MILLISECONDS = 700;

/** A tree or flat list of any length: only the rows on screen are in the page. */
export function Tree<Row extends TreeRow>(props: TreeProps<Row>): JSX.Element {
  const selection = props.selection ?? createTreeSelection();
  const treeId = createUniqueId();
  const [scrollTop, setScrollTop] = createSignal(0);
  const [height, setHeight] = createSignal(window.innerHeight);
  const indexes = createMemo(() => new Map(props.rows.map((row, index) => [row.id, index])));
  const focusedIndex = createMemo(() => indexes().get(selection.focused() ?? '') ?? -1);
  const drawnIds = createMemo(() => {
    const first = Math.max(0, Math.floor(scrollTop() / ROW_HEIGHT) - SPARE_ROWS);
    const end = first + Math.ceil(height() / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const ids = props.rows.slice(first, end).map((row) => row.id);
    // The focused row stays drawn: it may hold a name being typed, and a screen reader is on it.
    const focused = props.rows[focusedIndex()];
    return !focused || ids.includes(focused.id) ? ids : [...ids, focused.id];
  });

  let element!: HTMLDivElement;
  const measure = onResize(({ clientHeight }) => setHeight(clientHeight));
  const focusedElement = (): HTMLElement | null => document.getElementById(`${treeId}-${focusedIndex()}`);
  const hasFocusedRow = createMemo(() => focusedIndex() >= 0);
  createEffect(on([selection.focused, hasFocusedRow], () => focusedElement()?.scrollIntoView({ block: 'nearest' })));

  function moveTo(index: number, extend = false): void {
    const row = props.rows[Math.max(0, Math.min(props.rows.length - 1, index))];
    if (row && extend && props.multiple) selection.extendTo(row.id, [...indexes().keys()]);
    else if (row) selection.select(row.id);
  }

  function activate(row: Row, preview: boolean): void {
    if (row.expanded === undefined) props.onOpen?.(row, { preview });
    else props.onToggle?.(row);
  }

  let typed = { text: '', at: 0 };
  function typeAhead(event: KeyboardEvent): void {
    const continues = event.timeStamp - typed.at < TYPE_AHEAD_MILLISECONDS;
    typed = { text: (continues ? typed.text : '') + event.key.toLowerCase(), at: event.timeStamp };
    const from = focusedIndex() + (continues ? 0 : 1);
    const matches = (row: Row): boolean => row.label.toLowerCase().startsWith(typed.text);
    const later = props.rows.findIndex((row, index) => index >= from && matches(row));
    const found = later >= 0 ? later : props.rows.findIndex(matches);
    if (found >= 0) moveTo(found);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== element || event.altKey) return;
    const index = focusedIndex();
    const row = props.rows[index];
    const page = Math.floor(height() / ROW_HEIGHT) - 1;
    const steps: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page };
    const step = { ...steps, Home: -Infinity, End: Infinity }[event.key];
    const modified = event.ctrlKey || event.metaKey;
    if (step !== undefined) moveTo(index + step, event.shiftKey);
    else if (modified && event.key === 'a' && props.multiple) {
      moveTo(0);
      moveTo(Infinity, true);
    } else if (row && event.key === 'ArrowRight') {
      if (row.expanded === false) props.onToggle?.(row);
      else if (row.expanded) moveTo(index + 1);
    } else if (row && event.key === 'ArrowLeft') {
      if (row.expanded) props.onToggle?.(row);
      else if (row.depth > 0) moveTo(props.rows.findLastIndex((other, at) => at < index && other.depth < row.depth));
    } else if (row && (event.key === 'Enter' || event.key === ' ')) activate(row, event.key === ' ');
    else if (event.key === 'ContextMenu' || (event.shiftKey && event.key === 'F10')) {
      showMenuUnder(focusedElement() ?? element, 'Context menu', props.menu?.(row) ?? []);
    } else if (event.key.length === 1 && !modified) typeAhead(event);
    else return;
    event.preventDefault();
  }

  function onRowClick(event: MouseEvent, row: Row): void {
    if ((event.target as Element).closest('button, input')) return;
    if (props.multiple && event.shiftKey) selection.extendTo(row.id, [...indexes().keys()]);
    else if (props.multiple && (event.ctrlKey || event.metaKey)) selection.toggle(row.id);
    else {
      selection.select(row.id);
      activate(row, event.detail < 2);
    }
  }

  function onContextMenu(event: MouseEvent, row?: Row): void {
    if (!props.menu || (event.target as Element).closest('input')) return;
    if (!row || !selection.selected().has(row.id)) selection.select(row?.id);
    showContextMenu(event, props.menu(row));
  }

  function drawRow(id: string): JSX.Element {
    const index = (): number => indexes().get(id) ?? -1;
    // A row that has just left the list is read once more before its element goes.
    const row = createMemo((last?: Row) => (props.rows[index()] ?? last) as Row);
    return (
      // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the tree has the focus and the keys
      <div
        {...props.rowProps?.(row())}
        id={`${treeId}-${index()}`}
        role="treeitem"
        class="tree-row"
        data-focused={index() === focusedIndex() ? '' : undefined}
        aria-level={row().depth + 1}
        aria-expanded={row().expanded}
        aria-selected={selection.selected().has(id)}
        style={{ top: `${index() * ROW_HEIGHT}px`, 'padding-left': `${4 + row().depth * INDENT}px` }}
        onClick={(event) => onRowClick(event, row())}
        onContextMenu={(event) => onContextMenu(event, row())}
      >
        <Show when={row().expanded !== undefined}>
          <Icon name={row().expanded ? 'chevron-down' : 'chevron-right'} class="twisty" />
        </Show>
        {props.children(row)}
      </div>
    );
  }

  return (
    <div
      ref={(created) => {
        element = created;
        measure(created);
      }}
      class="tree"
      role="tree"
      tabIndex={0}
      data-autofocus={props.autofocus ? '' : undefined}
      aria-label={props.label}
      aria-multiselectable={props.multiple}
      aria-activedescendant={hasFocusedRow() ? `${treeId}-${focusedIndex()}` : undefined}
      data-focused={hasFocusedRow() ? undefined : ''}
      onScroll={() => setScrollTop(element.scrollTop)}
      onKeyDown={onKeyDown}
      onContextMenu={(event) => onContextMenu(event)}
    >
      <div class="tree-rows" role="none" style={{ height: `${props.rows.length * ROW_HEIGHT}px` }}>
        <For each={drawnIds()}>{drawRow}</For>
      </div>
    </div>
  );
}
