import type { Mark, Tour } from '@codalus/protocol';
import { type JSX, Show } from 'solid-js';
import { runCommand } from '../../core/commands.ts';
import { keyLabel } from '../../core/keys.ts';
import { Markdown } from '../../markdown/index.ts';
import { Icon, IconButton } from '../../ui/Icon.tsx';
import { onResize } from '../../ui/resizing.ts';
import { currentStop, shown, stopIndex } from './state.ts';

function TourButtons(props: { tour: Tour }): JSX.Element {
  const isLast = (): boolean => stopIndex() === props.tour.stops.length - 1;
  return (
    <>
      <button
        type="button"
        class="button small"
        title={keyLabel('showing.previous')}
        disabled={stopIndex() === 0}
        onClick={() => runCommand('showing.previous')}
      >
        Previous
      </button>
      <button
        type="button"
        class="button small primary"
        title={isLast() ? 'Esc' : keyLabel('showing.next')}
        onClick={() => runCommand(isLast() ? 'showing.clear' : 'showing.next')}
      >
        {isLast() ? 'Finish' : 'Next'}
      </button>
    </>
  );
}

export function Note(props: { mark: Mark; onHeight(pixels: number): void }): JSX.Element {
  const tour = (): Tour | undefined => (currentStop() === props.mark ? shown.tour : undefined);
  // A note that is scrolled out of sight may measure nothing.
  const measure = onResize(({ offsetHeight }) => offsetHeight && props.onHeight(offsetHeight));
  return (
    <div class="shown-note-place" ref={measure}>
      <section class="shown-note" aria-label={tour() ? 'Code Tour' : 'Annotation'}>
        <div class="shown-note-heading">
          <Icon name={tour() ? 'map' : 'comment'} />
          <Show when={tour()}>{(each) => <strong>{each().title}</strong>}</Show>
          <span class="shown-note-about">
            {tour() && `${stopIndex() + 1} of ${tour()?.stops.length} · `}
            {props.mark.by}
          </span>
          <Show when={tour()}>{(each) => <TourButtons tour={each()} />}</Show>
          <IconButton
            icon="close"
            label="Clear Annotations"
            title="Clear Annotations (Esc)"
            onClick={() => runCommand('showing.clear')}
          />
        </div>
        <Markdown text={props.mark.note ?? ''} />
      </section>
    </div>
  );
}
