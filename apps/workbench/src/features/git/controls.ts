import { createSignal, onCleanup } from 'solid-js';
import { activeEditor, type CodeEditor } from '../../editors/active.ts';
import { activeTab } from '../../editors/tabs.ts';

export type Choice = 'current' | 'incoming' | 'both';

/** What the commands can do with the changes that an editor or a diff tab shows. They act at the selection. */
export interface Controls {
  move?(step: 1 | -1): void;
  peek?(): void;
  stage?(): unknown;
  unstage?(): unknown;
  revert?(): unknown;
  accept?(choice: Choice): void;
  showLineCommit?(): unknown;
}

/** A text editor, or the id of a tab. */
type Place = CodeEditor | string;

const [offers, setOffers] = createSignal<{ place: Place; controls(): Controls | false }[]>([]);

/** Lasts as long as the reactive owner. `controls` is reactive, and gives only what is possible now. */
export function offerControls(place: Place, controls: () => Controls | false): void {
  const offer = { place, controls };
  setOffers((all) => [...all, offer]);
  onCleanup(() => setOffers((all) => all.filter((other) => other !== offer)));
}

export function activeControls(): Controls {
  // A diff with an editable side has an active editor too, and its controls are the tab's.
  const places = [activeEditor(), activeTab()?.id];
  return Object.assign({}, ...offers().map((offer) => places.includes(offer.place) && offer.controls()));
}
