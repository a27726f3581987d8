import type { Breakpoint, ContextRequest, DebugRequest, DebugState, DebugStop } from '@codalus/protocol';
// biome-ignore lint/style/noRestrictedImports: only tests load this file
import { type Files, startHost, startModelServer, type TestHost, type TestHostOptions } from '@codalus/testkit';
import { onTestFinished, vi } from 'vitest';

const PATIENT = { timeout: 60_000, interval: 10 };

/** Such as `['a.js', 3]` or `['a.js', 3, { condition: 'n > 1' }]`. */
type Spot = [string, number, Partial<Breakpoint>?];

interface DebugHost extends TestHost {
  path(name: string): string;
  breakpointsAt(...spots: Spot[]): Breakpoint[];
  /** Starts a file, or the named configuration when `what` has no dot. */
  start(what: string, spots?: Spot[], rest?: Partial<DebugRequest>): Promise<void>;
  /** Waits for a stop that it has not given before. */
  nextStop(): Promise<DebugStop & { at: string; frameId: number }>;
  ended(): Promise<DebugState>;
  /** The variables of a frame's scopes, as text. */
  locals(frameId: number): Promise<Record<string, string>>;
  printed(): Promise<string>;
  /** Asks the scripted model about a subject, and gives what it was sent. */
  ask(subject: 'exception' | 'profile', id: string): Promise<{ sent: string; leftOut: string[]; ending: unknown }>;
}

export async function startDebugHost(files: Files, options: TestHostOptions = {}): Promise<DebugHost> {
  const server = await startModelServer();
  onTestFinished(server.close);
  server.always('Done.');
  const settings = { 'ai.localServers': [], ...server.settings('openai'), ...options.settings };
  const started = await startHost({ files, ...options, settings });
  onTestFinished(started.dispose);
  const { host, folder } = started;
  const path = (name: string): string => `${folder}/${name}`;
  const printed = async (): Promise<string> => (await host.debug.console()).map(({ text }) => text).join('');
  const breakpointsAt = (...spots: Spot[]): Breakpoint[] =>
    spots.map(([name, line, rest]) => ({ id: `${name}:${line}`, path: path(name), line, ...rest }));
  const seen = new Set<string>();

  return {
    ...started,
    path,
    printed,
    breakpointsAt,
    start: (what, spots = [], rest = {}) =>
      host.debug.start({
        target: what.includes('.') ? { file: path(what) } : { name: what },
        breakpoints: breakpointsAt(...spots),
        ...rest,
      }),
    async nextStop() {
      const { stop } = await vi.waitUntil(async () => {
        const state = await host.debug.state();
        return (state?.status === 'ended' || (state?.stop && !seen.has(state.stop.id))) && state;
      }, PATIENT);
      const top = stop?.frames[0];
      if (!stop || !top) throw new Error(`The program didn't stop. It printed: ${await printed()}`);
      seen.add(stop.id);
      return { ...stop, at: `${top.path?.replace(`${folder}/`, '')}:${top.line}`, frameId: top.id };
    },
    ended: () =>
      vi.waitUntil(async () => {
        const state = await host.debug.state();
        return state?.status === 'ended' && state;
      }, PATIENT),
    async locals(frameId) {
      const scopes = (await host.debug.scopes({ frameId })).flatMap(
        (scope) => (!scope.expensive && scope.children) || [],
      );
      const variables = await Promise.all(scopes.reverse().map((scope) => host.debug.variables(scope)));
      return Object.fromEntries(variables.flat().map(({ name, value }) => [name, value]));
    },
    async ask(subject, id) {
      const context: ContextRequest[] = [{ kind: 'subject', subject, id }];
      const before = await host.chat.current();
      await host.chat.send({ conversation: before.id, text: 'Why?', context });
      const turn = await vi.waitUntil(async () => {
        const latest = (await host.chat.current()).turns[before.turns.length];
        return latest?.ending && latest;
      }, PATIENT);
      const sent = JSON.stringify(server.chats.at(-1)?.body ?? '').replaceAll('\\n', '\n');
      return { sent, ending: turn.ending, leftOut: turn.context?.leftOut.map(({ label }) => label) ?? [] };
    },
  };
}
