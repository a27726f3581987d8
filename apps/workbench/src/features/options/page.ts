import { createSignal } from 'solid-js';
import { wordFilter } from '../../core/fuzzy.ts';
import { activateTab, allTabs, openTab } from '../../editors/tabs.ts';

export const [shownPage, setShownPage] = createSignal('Appearance');
export const [searchText, setSearchText] = createSignal('');

export function openOptions(page?: string): void {
  if (page) {
    setShownPage(page);
    setSearchText('');
  }
  const open = allTabs().find(({ kind }) => kind === 'options');
  if (open) activateTab(open.id);
  else openTab({ kind: 'options', title: 'Options' });
}

/** Whether every word of the search is somewhere in these texts. */
export function matchesSearch(...texts: (string | undefined)[]): boolean {
  return wordFilter(searchText())?.(texts.join(' ')) ?? true;
}
