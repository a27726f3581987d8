import type { JSX } from 'solid-js';

interface SashProps {
  label: string;
  /** The direction in which dragging makes the pane larger. */
  grows: 'left' | 'right' | 'up';
  size: number;
  min: number;
  max(): number;
  onResize(size: number): void;
}

const KEY_STEP = 16;

/** The draggable edge of a pane. */
export function Sash(props: SashProps): JSX.Element {
  const along = (x: number, y: number): number => ({ left: -x, right: x, up: -y })[props.grows];
  const resize = (size: number): void => props.onResize(Math.max(props.min, Math.min(props.max(), size)));
  let origin = 0;

  function onKeyDown(event: KeyboardEvent): void {
    const step = (less: string, more: string): number => Number(event.key === more) - Number(event.key === less);
    const distance = along(step('ArrowLeft', 'ArrowRight'), step('ArrowUp', 'ArrowDown'));
    if (distance !== 0) resize(props.size + distance * KEY_STEP);
  }

  return (
    <hr
      class="sash"
      tabIndex={0}
      aria-label={props.label}
      aria-orientation={props.grows === 'up' ? 'horizontal' : 'vertical'}
      aria-valuenow={Math.round(props.size)}
      aria-valuemin={props.min}
      aria-valuemax={Math.round(props.max())}
      onKeyDown={onKeyDown}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        origin = along(event.clientX, event.clientY) - props.size;
      }}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId))
          resize(along(event.clientX, event.clientY) - origin);
      }}
    />
  );
}
