import type { Profiler, Runtime } from 'node:inspector';
import type { CallTree, ProfileFunction, ProfileReport } from '@codalus/protocol';
import { fileOf } from '../debug/stack-text.ts';

interface Call {
  index: number;
  self: number;
  total: number;
  callees?: Map<number, Call>;
}

function keyOf({ functionName, url, lineNumber, columnNumber }: Runtime.CallFrame): string {
  return `${lineNumber}:${columnNumber}:${functionName}\n${url}`;
}

/** Throws unless it has the shape of V8's CPU profile. */
export function checked(value: unknown): Profiler.Profile {
  const { nodes, samples = [], timeDeltas = [] } = Object(value);
  const isNode = (node: Partial<Profiler.ProfileNode> | null): boolean =>
    typeof node?.id === 'number' && Object(node.callFrame) === node.callFrame && Array.isArray(node.children ?? []);
  if (!Array.isArray(nodes) || nodes.length === 0 || !nodes.every(isNode)) throw new Error('it has no list of calls');
  if (!Array.isArray(samples) || !Array.isArray(timeDeltas)) throw new Error('its samples are not a list');
  return value as Profiler.Profile;
}

const hitsOf = ({ hitCount }: Profiler.ProfileNode): number => Math.max(0, Number(hitCount) || 0);

/** A sample stands for the time until the next one. Without samples, hit counts share the duration. */
function selfTimes({
  nodes,
  samples = [],
  timeDeltas = [],
  startTime,
  endTime,
}: Profiler.Profile): Map<number, number> {
  const times = new Map<number, number>();
  const duration = Math.max(0, endTime - startTime) || 0;
  if (samples.length === 0) {
    const hits = nodes.reduce((sum, node) => sum + hitsOf(node), 0);
    for (const node of nodes) times.set(node.id, (duration * hitsOf(node)) / hits || 0);
    return times;
  }
  if (timeDeltas.length === 0) {
    for (const id of samples) times.set(id, (times.get(id) ?? 0) + duration / samples.length);
    return times;
  }
  // V8 sometimes stamps a sample earlier than the one before it. No time is counted twice.
  let stamp = Number(timeDeltas[0]) || 0;
  let counted = stamp;
  for (let index = 0; index < samples.length; index++) {
    const id = samples[index] as number;
    stamp = index + 1 < samples.length ? stamp + (Number(timeDeltas[index + 1]) || 0) : duration;
    times.set(id, (times.get(id) ?? 0) + Math.max(0, stamp - counted));
    counted = Math.max(counted, stamp);
  }
  return times;
}

function functionOf(frame: Runtime.CallFrame, files: Map<string, string | undefined>): ProfileFunction {
  const url = String(frame.url ?? '');
  if (!files.has(url)) files.set(url, fileOf(url));
  const path = files.get(url);
  const isTop = url !== '' && frame.lineNumber <= 0 && frame.columnNumber <= 0;
  return {
    name: String(frame.functionName || (isTop ? '(top level)' : '(anonymous)')).slice(0, 500),
    path,
    origin: path ? undefined : url.slice(0, 500) || undefined,
    line: Math.max(0, Math.trunc(frame.lineNumber) || 0) + 1,
    column: Math.max(0, Math.trunc(frame.columnNumber) || 0) + 1,
    self: 0,
    total: 0,
  };
}

/** Some tools write each node's parent instead of its children. */
function childrenOf(nodes: readonly (Profiler.ProfileNode & { parent?: number })[]): Map<number, number[]> {
  const children = new Map(nodes.map(({ id, children: own = [] }) => [id, own]));
  if (nodes.every((node) => !node.children)) {
    for (const { id, parent } of nodes) if (parent !== undefined) children.get(parent)?.push(id);
  }
  return children;
}

const rounded = (microseconds: number): number => Math.round(microseconds) / 1000;

/** Lists the calls, and gives each function its times. It uses no recursion, as a program's stack can be very deep. */
function flatten(root: Call, functions: ProfileFunction[]): CallTree {
  const tree: CallTree = { functions: [], depths: [], totals: [] };
  const open: number[] = [];
  const activations = new Uint32Array(functions.length);
  const waiting: [Call, number][] = [[root, 0]];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [{ index, self, total, callees }, depth] = next;
    while (open.length > depth) (activations[open.pop() as number] as number)--;
    open.push(index);
    const own = functions[index];
    if (own) {
      own.self += self;
      if ((activations[index] as number)++ === 0) own.total += total;
    }
    tree.functions.push(index);
    tree.depths.push(depth);
    tree.totals.push(rounded(total));
    const busy = [...(callees?.values() ?? [])].filter((callee) => callee.total > 0);
    for (const callee of busy.sort((one, other) => one.total - other.total)) waiting.push([callee, depth + 1]);
  }
  return tree;
}

/** Merges the calls of each function under each caller, and adds up their times. */
export function analyse(profile: Profiler.Profile): ProfileReport {
  const times = selfTimes(profile);
  const unseen = new Map(profile.nodes.map((node) => [node.id, node]));
  const children = childrenOf(profile.nodes);
  const indexes = new Map<string, number>();
  const files = new Map<string, string | undefined>();
  const functions: ProfileFunction[] = [];
  const root: Call = { index: -1, self: 0, total: 0 };
  /** Each call with its caller, callers first. */
  const made: [Call, Call][] = [];
  const top = profile.nodes.find(({ callFrame }) => callFrame.functionName === '(root)') ?? profile.nodes[0];
  const waiting: [number, Call][] = top ? [[top.id, root]] : [];
  let idle = 0;

  function callUnder(caller: Call, frame: Runtime.CallFrame): Call {
    const key = keyOf(frame);
    const index = indexes.get(key) ?? functions.push(functionOf(frame, files)) - 1;
    indexes.set(key, index);
    caller.callees ??= new Map();
    const known = caller.callees.get(index);
    if (known) return known;
    const call = { index, self: 0, total: 0 };
    caller.callees.set(index, call);
    made.push([call, caller]);
    return call;
  }

  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [id, caller] = next;
    const frame = unseen.get(id)?.callFrame;
    // Each node is taken once, so a file with a cycle in it ends too.
    if (!frame || !unseen.delete(id)) continue;
    const isIdle = frame.functionName === '(idle)';
    const call = isIdle || frame.functionName === '(root)' ? caller : callUnder(caller, frame);
    if (isIdle) idle += times.get(id) ?? 0;
    else call.self += times.get(id) ?? 0;
    for (const child of children.get(id) ?? []) waiting.push([child, call]);
  }
  root.total = root.self;
  for (const [call, caller] of made.reverse()) {
    call.total += call.self;
    caller.total += call.total;
  }

  const calls = flatten(root, functions);
  const sampled = [...functions.entries()].filter(([, { total }]) => total > 0);
  sampled.sort(([, one], [, other]) => other.self - one.self || other.total - one.total);
  const ranks = new Map(sampled.map(([index], rank) => [index, rank]));
  return {
    busy: rounded(root.total),
    idle: rounded(idle),
    samples: profile.samples?.length || profile.nodes.reduce((sum, node) => sum + hitsOf(node), 0),
    functions: sampled.map(([, each]) => ({ ...each, self: rounded(each.self), total: rounded(each.total) })),
    calls: { ...calls, functions: calls.functions.map((index) => ranks.get(index) ?? -1) },
  };
}
