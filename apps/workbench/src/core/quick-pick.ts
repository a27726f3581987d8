import { createSignal } from 'solid-js';
import { contributed } from './feature.ts';
import { fuzzyFilter } from './fuzzy.ts';

export interface PickItem {
  label: string;
  description?: string;
  icon?: string;
  /** At the right edge: a key, or a word such as "recently opened". */
  hint?: string;
  /** Indexes of the characters of `label` that the query matched. */
  matches?: readonly number[];
  /** Choosing the item puts this in the box and keeps it open. Tab does so too. */
  completes?: string;
  run?(): unknown;
}

export interface PickSource {
  placeholder?: string;
  /** Shown when there are no items. */
  emptyText?: string;
  /** The list follows the reactive values that `items` reads. */
  live?: boolean;
  /** `update` shows a first part early. The signal aborts on the next keystroke. */
  items(query: string, signal: AbortSignal, update: (items: PickItem[]) => void): PickItem[] | Promise<PickItem[]>;
}

export interface OpenPick {
  title?: string;
  /** The box's accessible name. */
  label: string;
  value: string;
  /** The source for a text, and the part of the text that is its query. A plain input box has none. */
  resolve?(text: string): { source: PickSource; query: string } | undefined;
  input?: InputOptions;
  /** Gets the chosen item or the typed text, or nothing on Escape. */
  finish(result?: PickItem | string): void;
}

const [current, setCurrent] = createSignal<OpenPick>();
export const openPick = current;

function open<Result>(pick: Omit<OpenPick, 'finish'>): Promise<Result | undefined> {
  current()?.finish();
  const opener = document.activeElement;
  return new Promise((resolve) => {
    const entry: OpenPick = {
      ...pick,
      finish(result) {
        if (current() !== entry) return;
        const keptFocus = document.activeElement?.closest('.quick-pick');
        setCurrent(undefined);
        if (keptFocus && opener instanceof HTMLElement) opener.focus();
        resolve(result as Result | undefined);
      },
    };
    setCurrent(entry);
  });
}

interface PickOptions<Item extends PickItem> {
  title: string;
  placeholder?: string;
  emptyText?: string;
  value?: string;
  /** A list, which typing filters, or a function that gives the items for each query. */
  items: Item[] | Promise<Item[]> | ((query: string, signal: AbortSignal) => Item[] | Promise<Item[]>);
}

/** Lets the user choose one item, runs its `run` if it has one, and returns it. */
export function quickPick<Item extends PickItem>(options: PickOptions<Item>): Promise<Item | undefined> {
  const { items, title, value = '' } = options;
  const source: PickSource = {
    ...options,
    items: typeof items === 'function' ? items : async (query) => fuzzyFilter(await items, query),
  };
  return open({ title, label: title, value, resolve: (query) => ({ source, query }) });
}

export interface InputOptions {
  title: string;
  /** A line of explanation under the box. */
  prompt?: string;
  placeholder?: string;
  value?: string;
  password?: boolean;
  /** Returns what is wrong with the text, if anything. */
  validate?(text: string): string | undefined;
}

export function inputBox(input: InputOptions): Promise<string | undefined> {
  return open({ title: input.title, label: input.title, value: input.value ?? '', input });
}

/** Opens the box that finds files, or with a prefix commands, lines and symbols. */
export function quickOpen(value = ''): void {
  const modes = contributed('quickModes').sort((a, b) => b.prefix.length - a.prefix.length);
  void open({
    label: value === '>' ? 'Command Palette' : 'Quick Open',
    value,
    resolve(text) {
      const source = modes.find(({ prefix }) => text.startsWith(prefix));
      return source && { source, query: text.slice(source.prefix.length).trim() };
    },
  });
}
