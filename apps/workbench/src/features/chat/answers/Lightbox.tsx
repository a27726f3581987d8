import { createSignal, type JSX, onCleanup, onMount, Show } from 'solid-js';
import { Dialog } from '../../../ui/Dialog.tsx';
import { IconButton } from '../../../ui/Icon.tsx';
import './lightbox.css';

interface Enlarged {
  title: string;
  /** A picture is moved by dragging and zoomed by the wheel. Text scrolls and can be selected, and zooms less. */
  kind: 'picture' | 'text';
  /** The largest scale that it opens at. By default, its real size. */
  opensUpTo?: number;
  content(): JSX.Element;
}

const STEP = 1.25;
const PAN_PIXELS = 60;
const MARGIN = 48;
const SCALES = { picture: [0.02, 8], text: [0.5, 3] } as const;
const PANS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

const [shown, setShown] = createSignal<Enlarged>();
export const enlarge = (what: Enlarged): void => void setShown(what);

function Lightbox(props: { what: Enlarged }): JSX.Element {
  const { kind, title, content, opensUpTo = 1 } = props.what;
  const isPicture = kind === 'picture';
  /** `x` and `y` are how far the content's middle is from the stage's. */
  const [view, setView] = createSignal({ scale: 1, x: 0, y: 0 });
  const close = (): void => void setShown(undefined);
  let stage!: HTMLElement;
  let body!: HTMLDivElement;
  let fitted = true;

  function fit(): void {
    const across = (stage.clientWidth - MARGIN) / body.offsetWidth;
    const down = (stage.clientHeight - MARGIN) / body.offsetHeight;
    setView({ scale: isPicture ? Math.min(opensUpTo, across, down) : 1, x: 0, y: 0 });
    fitted = true;
  }

  /** What lies under the pointer stays there. */
  function zoomTo(wanted: number, pointer?: MouseEvent): void {
    const { left, top, width, height } = stage.getBoundingClientRect();
    const atX = pointer ? pointer.clientX - left - width / 2 : 0;
    const atY = pointer ? pointer.clientY - top - height / 2 : 0;
    const scale = Math.min(SCALES[kind][1], Math.max(SCALES[kind][0], wanted));
    const { x, y, scale: before } = view();
    setView({ scale, x: atX - ((atX - x) * scale) / before, y: atY - ((atY - y) * scale) / before });
    fitted = false;
  }

  function move(right: number, down: number): void {
    setView(({ scale, x, y }) => ({ scale, x: x + right, y: y + down }));
  }

  const zoomIn = (): void => zoomTo(view().scale * STEP);
  const zoomOut = (): void => zoomTo(view().scale / STEP);
  const actions: Record<string, () => void> = { '+': zoomIn, '=': zoomIn, '-': zoomOut, '0': fit };

  function onKeyDown(event: KeyboardEvent): void {
    const pan = isPicture ? PANS[event.key] : undefined;
    if (event.ctrlKey || event.metaKey || (!pan && !actions[event.key])) return;
    event.preventDefault();
    if (pan) move(pan[0] * PAN_PIXELS, pan[1] * PAN_PIXELS);
    else actions[event.key]?.();
  }

  function onWheel(event: WheelEvent): void {
    if (!isPicture && !event.ctrlKey) return;
    event.preventDefault();
    zoomTo(view().scale * STEP ** Math.max(-1, Math.min(1, -event.deltaY / 100)), event);
  }

  let dragged: PointerEvent | undefined;
  const dragging: JSX.HTMLAttributes<HTMLElement> = {
    onPointerDown(event) {
      dragged = event;
      stage.setPointerCapture(event.pointerId);
    },
    onPointerMove(event) {
      if (!dragged || !stage.hasPointerCapture(event.pointerId)) return;
      move(event.clientX - dragged.clientX, event.clientY - dragged.clientY);
      dragged = event;
    },
    // What fits at its real size is doubled, or a double click would do nothing.
    onDblClick: (event) => (fitted ? zoomTo(view().scale === 1 ? 2 : 1, event) : fit()),
  };

  onMount(() => {
    const observer = new ResizeObserver(() => fitted && fit());
    for (const element of [stage, body]) observer.observe(element);
    onCleanup(() => observer.disconnect());
  });

  return (
    <Dialog label={title} class="chat-lightbox" onCancel={close}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of what it holds */}
      <div class="chat-lightbox-frame" onKeyDown={onKeyDown}>
        <div class="chat-lightbox-bar">
          <span class="label">{title}</span>
          <IconButton icon="zoom-out" label="Zoom Out" title="Zoom Out (−)" onClick={zoomOut} />
          <output aria-label="Zoom">{Math.round(view().scale * 100)}%</output>
          <IconButton icon="zoom-in" label="Zoom In" title="Zoom In (+)" onClick={zoomIn} />
          <IconButton icon="screen-normal" label="Fit" title="Fit (0)" onClick={fit} />
          <IconButton icon="close" label="Close" title="Close (Esc)" onClick={close} />
        </div>
        <section
          ref={stage}
          class="chat-lightbox-stage"
          data-kind={kind}
          aria-label="Enlarged"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys zoom and move it
          tabIndex={0}
          autofocus
          on:wheel={onWheel}
          {...(isPicture ? dragging : {})}
        >
          <div
            ref={body}
            style={
              isPicture
                ? { transform: `translate(-50%, -50%) translate(${view().x}px, ${view().y}px) scale(${view().scale})` }
                : { zoom: view().scale }
            }
          >
            {content()}
          </div>
        </section>
      </div>
    </Dialog>
  );
}

/** The one lightbox, for whatever is too large for the chat's column. */
export function LightboxLayer(): JSX.Element {
  return (
    <Show when={shown()} keyed>
      {(what) => <Lightbox what={what} />}
    </Show>
  );
}

export function enlargePicture(title: string, address: string): void {
  enlarge({ title, kind: 'picture', content: () => <img src={address} alt={title} draggable={false} /> });
}
