import { formatMilliseconds, formatShare, type ProfileFunction, type ProfileReport } from '@codalus/protocol';
import { createEffect, createSignal, type JSX, onMount, Show } from 'solid-js';
import { onResize } from '../../ui/resizing.ts';
import { drawFlames, ROW_HEIGHT } from './flame-drawing.ts';
import { callAt, layOut, neighbour, type Span, spanOf } from './flame-layout.ts';
import { openSource, placeOf } from './functions.ts';

const SHORTEST_SPAN = 0.01;
const DRAG_PIXELS = 4;

/** Callers lie above their callees, and a bar is as wide as its total time. */
export function FlameGraph(props: { report: ProfileReport; lit?: ReadonlySet<ProfileFunction> }): JSX.Element {
  const { functions, calls, busy } = props.report;
  const layout = layOut(calls);
  const [span, setSpan] = createSignal<Span>(spanOf(layout, 0));
  const [size, setSize] = createSignal({ width: 0, height: 0 });
  const [scrollTop, setScrollTop] = createSignal(0);
  const [selected, setSelected] = createSignal(0);
  const [pointed, setPointed] = createSignal<number>();
  const length = (): number => span().to - span().from;
  const functionOf = (call: number | undefined): ProfileFunction | undefined =>
    functions[calls.functions[call ?? 0] ?? -1];
  let scroller!: HTMLDivElement;
  let canvas!: HTMLCanvasElement;
  let drag: { x: number; from: number; hasMoved: boolean } | undefined;

  const measure = onResize(({ clientWidth, clientHeight }) => setSize({ width: clientWidth, height: clientHeight }));
  onMount(() => measure(scroller));
  createEffect(() =>
    drawFlames(canvas, {
      layout,
      functions,
      ...size(),
      span: span(),
      scrollTop: scrollTop(),
      selected: selected(),
      lit: props.lit,
    }),
  );

  function show(from: number, wanted: number): void {
    const shown = Math.min(busy, Math.max(SHORTEST_SPAN, wanted));
    const start = Math.max(0, Math.min(busy - shown, from));
    setSpan({ from: start, to: start + shown });
  }

  function zoomBy(factor: number, around: number): void {
    if (length() * factor >= SHORTEST_SPAN) show(around - (around - span().from) * factor, length() * factor);
  }

  function select(call: number, zoom: boolean): void {
    const { from, to } = spanOf(layout, call);
    const isHidden = to <= span().from || from >= span().to || (to - from) * size().width < 2 * length();
    if (zoom || isHidden) show(from, to - from);
    setSelected(call);
    const top = (calls.depths[call] ?? 0) * ROW_HEIGHT;
    scroller.scrollTop = Math.max(top + ROW_HEIGHT - size().height, Math.min(top, scroller.scrollTop));
  }

  const timeAt = ({ offsetX }: MouseEvent): number => span().from + (offsetX / size().width) * length();
  const callUnder = (event: MouseEvent): number | undefined =>
    callAt(layout, timeAt(event), Math.floor((event.offsetY + scrollTop()) / ROW_HEIGHT));

  function open(call: number | undefined): void {
    const own = functionOf(call);
    if (own) openSource(own);
  }

  function onWheel(event: WheelEvent): void {
    const sideways = event.shiftKey
      ? event.deltaX || event.deltaY
      : Math.abs(event.deltaX) > Math.abs(event.deltaY) && event.deltaX;
    if (event.ctrlKey || event.metaKey) zoomBy(2 ** (Math.max(-50, Math.min(50, event.deltaY)) / 100), timeAt(event));
    else if (sideways) show(span().from + (sideways / size().width) * length(), length());
    else return;
    event.preventDefault();
  }

  function onPointerMove(event: PointerEvent): void {
    if (drag && event.buttons === 1 && (drag.hasMoved || Math.abs(event.clientX - drag.x) > DRAG_PIXELS)) {
      drag.hasMoved = true;
      show(drag.from - ((event.clientX - drag.x) / size().width) * length(), length());
    }
    setPointed(callUnder(event));
  }

  function onClick(event: MouseEvent): void {
    // The first click of two has zoomed, so another bar may be under the pointer by now.
    if (event.detail === 2) open(selected());
    const call = drag?.hasMoved || event.detail > 1 ? undefined : callUnder(event);
    if (call !== undefined) select(call, true);
    setPointed(undefined);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const next = neighbour(layout, selected(), event.key);
    const factor = { '+': 0.5, '=': 0.5, '-': 2 }[event.key];
    if (next !== undefined) select(next, false);
    else if (factor) zoomBy(factor, (span().from + span().to) / 2);
    else if (event.key === ' ') select(selected(), true);
    else if (event.key === 'Enter') open(selected());
    else if (event.key === 'Escape') select(0, true);
    else return;
    setPointed(undefined);
    event.preventDefault();
  }

  const described = (): number => pointed() ?? selected();
  const total = (): number => calls.totals[described()] ?? 0;
  return (
    <>
      <div
        ref={scroller}
        class="flame-graph"
        role="application"
        aria-label="Flame graph"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrows move among its bars
        tabIndex={0}
        data-autofocus
        onScroll={() => setScrollTop(scroller.scrollTop)}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: `${(layout.deepest + 1) * ROW_HEIGHT}px` }}>
          <canvas
            ref={canvas}
            style={{ width: `${size().width}px`, height: `${size().height}px` }}
            on:wheel={{ passive: false, handleEvent: onWheel }}
            onPointerDown={({ clientX, pointerId }) => {
              drag = { x: clientX, from: span().from, hasMoved: false };
              canvas.setPointerCapture(pointerId);
            }}
            onPointerMove={onPointerMove}
            onPointerLeave={() => setPointed(undefined)}
            onClick={onClick}
          />
        </div>
      </div>
      <div class="flame-details">
        <span class="label" role="status" aria-label="Selected call">
          <strong>{functionOf(described())?.name ?? 'All'}</strong> {formatMilliseconds(total())} (
          {formatShare(total(), busy)}){' '}
          <Show
            when={functionOf(described())}
            fallback={<span class="tone-muted">Click a bar to zoom in, double-click for its source.</span>}
          >
            {(own) => <span class="tone-muted">{placeOf(own())}</span>}
          </Show>
        </span>
        <Show when={length() < busy * 0.9999}>
          <button type="button" class="button small" onClick={() => select(0, true)}>
            Reset Zoom
          </button>
        </Show>
      </div>
    </>
  );
}
