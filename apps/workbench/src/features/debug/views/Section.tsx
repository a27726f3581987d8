import { createSignal, type JSX } from 'solid-js';
import { Icon } from '../../../ui/Icon.tsx';

interface SectionProps {
  title: string;
  /** Its share of the view's height. */
  weight: number;
  /** Makes it no taller than this many rows. */
  rows?: number;
  beside?: JSX.Element;
  children: JSX.Element;
}

export function Section(props: SectionProps): JSX.Element {
  const [isOpen, setOpen] = createSignal(true);
  const most = (): string | undefined =>
    props.rows === undefined ? undefined : `${36 + 24 * Math.max(1, props.rows)}px`;
  return (
    <div class="debug-section" style={{ flex: isOpen() ? `${props.weight} 1 0` : 'none', 'max-height': most() }}>
      <header>
        <button type="button" aria-expanded={isOpen()} onClick={() => setOpen(!isOpen())}>
          <Icon name={isOpen() ? 'chevron-down' : 'chevron-right'} class="twisty" />
          {props.title}
        </button>
        {props.beside}
      </header>
      <div class="debug-section-body" hidden={!isOpen()}>
        {props.children}
      </div>
    </div>
  );
}
