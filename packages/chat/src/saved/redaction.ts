import type { Gate } from '@codalus/gate';
import type { Round, StepDetail, StepFace, StepLocation } from '@codalus/protocol';
import { parseObject } from '@codalus/providers';
import type { HostEvent } from '../log.ts';
import { withoutSecretsIn } from '../quotes.ts';

/** Fields that name things, and have to stay as they are. */
const NAMES = new Set(['type', 'id', 'kind', 'status', 'stopReason', 'code', 'path', 'paths', 'without']);
const NOT_KEPT: StepDetail = {
  type: 'text',
  text: 'The details are not kept: they are about a file that is never sent.',
};

/** Redacts every string, so that a field which is added later is covered too. */
async function everyText<Value>(gate: Gate, value: Value, except: ReadonlySet<string> = NAMES): Promise<Value> {
  if (typeof value === 'string') return (await gate.clear(value)).text as Value;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return (await Promise.all(value.map((each) => everyText(gate, each, except)))) as Value;
  const entries = Object.entries(value).map(async ([key, each]) => [
    key,
    except.has(key) ? each : await everyText(gate, each, except),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

/** Without their marks, a patch's lines are redacted as the file's own would be. */
async function redactPatch(gate: Gate, path: string, patch: string): Promise<string> {
  const lines = patch.split('\n');
  const unmarked = lines.map((line) => line.slice(1)).join('\n');
  const { text } = await gate.view(path, unmarked).catch(() => gate.clear(unmarked));
  const redacted = (await withoutSecretsIn(gate, [path], text)).split('\n');
  return lines.map((line, index) => line.slice(0, 1) + (redacted[index] ?? '')).join('\n');
}

async function redactDetail(gate: Gate, detail: StepDetail, paths: readonly string[]): Promise<StepDetail> {
  if (detail.type === 'steps')
    return { ...detail, steps: await Promise.all(detail.steps.map((step) => redactStep(gate, step))) };
  const verdicts = await gate.checkRules(detail.type === 'diff' ? [detail.path] : paths);
  if (verdicts.some(({ sent }) => !sent)) return NOT_KEPT;
  if (detail.type === 'diff') return { ...detail, patch: await redactPatch(gate, detail.path, detail.patch) };
  return { ...detail, text: await withoutSecretsIn(gate, paths, (await gate.clearOutput(detail.text)).text) };
}

async function redactStep<Face extends StepFace>(
  gate: Gate,
  face: Face,
  known?: readonly StepLocation[],
): Promise<Face> {
  const paths = (face.locations ?? known ?? []).map(({ path }) => path);
  const [rest, details] = await Promise.all([
    everyText(gate, { ...face, details: undefined }),
    face.details && Promise.all(face.details.map((detail) => redactDetail(gate, detail, paths))),
  ]);
  return { ...rest, details };
}

/** Results have passed the gate. What is replayed is of use within its own turn only, and may hold anything. */
async function redactRound(gate: Gate, { replay: _replay, ...round }: Round): Promise<Round> {
  const calls = round.calls.map(async (call) => {
    const input = await everyText(gate, parseObject(call.arguments) ?? {}, new Set());
    return { ...call, arguments: JSON.stringify(input) };
  });
  const [text, ...redacted] = await Promise.all([everyText(gate, round.text), ...calls]);
  return { ...round, text, calls: redacted };
}

/** An event as it may be written. A chunk must hold whole lines. `locations` are those of the step that it changes. */
export async function redactEvent(
  gate: Gate,
  event: HostEvent,
  locations?: readonly StepLocation[],
): Promise<HostEvent> {
  switch (event.type) {
    case 'prompt_cleared':
      return { ...event, context: { ...event.context, leftOut: await everyText(gate, event.context.leftOut) } };
    case 'media':
      return event;
    case 'tool_call':
      return { ...event, step: await redactStep(gate, event.step) };
    case 'tool_call_update':
      return { ...event, change: await redactStep(gate, event.change, locations) };
    case 'subagent':
      return { ...event, name: await everyText(gate, event.name), event: await redactEvent(gate, event.event) };
    case 'round_ended':
      return { ...event, round: event.round && (await redactRound(gate, event.round)) };
    default:
      return everyText(gate, event);
  }
}
