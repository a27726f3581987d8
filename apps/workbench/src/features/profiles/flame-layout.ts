import type { CallTree } from '@codalus/protocol';

/** Where each call of a tree lies. Calls are numbered as in the tree, and -1 is none. */
export interface FlameLayout extends CallTree {
  starts: Float64Array;
  parents: Int32Array;
  /** The next callee of the same caller, which is no longer than this one. */
  nexts: Int32Array;
  deepest: number;
}

/** The stretch of time that is on screen. */
export interface Span {
  from: number;
  to: number;
}

export function layOut(calls: CallTree): FlameLayout {
  const { depths, totals } = calls;
  const starts = new Float64Array(depths.length);
  const parents = new Int32Array(depths.length).fill(-1);
  const nexts = new Int32Array(depths.length).fill(-1);
  /** The latest call at each depth. */
  const latest: number[] = [];
  let deepest = 0;
  for (let call = 0; call < depths.length; call++) {
    const depth = depths[call] as number;
    const parent = latest[depth - 1] ?? -1;
    const before = latest[depth] ?? -1;
    parents[call] = parent;
    if (before > parent) nexts[before] = call;
    starts[call] = before > parent ? (starts[before] as number) + (totals[before] as number) : (starts[parent] ?? 0);
    latest[depth] = call;
    deepest = Math.max(deepest, depth);
  }
  return { ...calls, starts, parents, nexts, deepest };
}

const firstCallee = ({ parents }: FlameLayout, call: number): number => (parents[call + 1] === call ? call + 1 : -1);

export function spanOf({ starts, totals }: FlameLayout, call: number): Span {
  const from = starts[call] ?? 0;
  return { from, to: from + (totals[call] ?? 0) };
}

/** The calls in view that take at least `least`. Its cost follows what it finds, not the size of the tree. */
export function callsIn(layout: FlameLayout, { from, to }: Span, least: number, deepest: number): number[] {
  const { starts, totals, depths, nexts } = layout;
  const found: number[] = [];
  const waiting = [0];
  for (let first = waiting.pop(); first !== undefined; first = waiting.pop()) {
    for (let call = first; call >= 0; call = nexts[call] as number) {
      const [start, total] = [starts[call] as number, totals[call] as number];
      if (total < least || start > to) break;
      if (start + total < from) continue;
      found.push(call);
      if ((depths[call] as number) < deepest) waiting.push(firstCallee(layout, call));
    }
  }
  return found;
}

export function callAt(layout: FlameLayout, time: number, depth: number): number | undefined {
  return callsIn(layout, { from: time, to: time }, 0, depth).find((call) => layout.depths[call] === depth);
}

/** The call that an arrow key leads to. */
export function neighbour(layout: FlameLayout, call: number, key: string): number | undefined {
  const { parents, nexts } = layout;
  let previous = firstCallee(layout, parents[call] ?? -1);
  while (key === 'ArrowLeft' && previous >= 0 && nexts[previous] !== call) previous = nexts[previous] as number;
  const next = {
    ArrowUp: parents[call],
    ArrowDown: firstCallee(layout, call),
    ArrowRight: nexts[call],
    ArrowLeft: previous,
  }[key];
  return next === -1 ? call : next;
}
