import type { Dispose, McpStatus } from '@codalus/protocol';
import { createStore, reconcile } from 'solid-js/store';
import { commandAction } from '../../core/commands.ts';
import { host } from '../../core/host.ts';
import { notify, notifyWhenSlow } from '../../core/notifications.ts';
import { activeTab } from '../../editors/tabs.ts';

const SLOW_MILLISECONDS = 3000;

const [mirror, setMirror] = createStore<{ status?: McpStatus }>({});
const starting = new Map<string, Dispose>();
let asked = 0;
let shown = 0;

/** Reactive. Undefined until the host has answered. */
export const mcpStatus = (): McpStatus | undefined => mirror.status;

function announceWhenSlow(server: string): Dispose {
  return notifyWhenSlow(SLOW_MILLISECONDS, () => {
    if (activeTab()?.kind === 'mcp') return undefined;
    return notify({
      severity: 'progress',
      message: `Starting the MCP server ${server}. Its first start may download it.`,
      actions: [commandAction('Show', 'mcp.servers'), { label: 'Cancel', run: () => host.mcp.stop({ server }) }],
    });
  });
}

function followStarts({ servers }: McpStatus): void {
  const names = servers.filter(({ state }) => state === 'starting').map(({ name }) => name);
  for (const name of names) if (!starting.has(name)) starting.set(name, announceWhenSlow(name));
  for (const [name, end] of starting) {
    if (names.includes(name)) continue;
    end();
    starting.delete(name);
  }
}

export async function refresh(): Promise<void> {
  const number = ++asked;
  const status = await host.mcp.status();
  if (number < shown) return;
  shown = number;
  followStarts(status);
  // Keyed by name, so that a row keeps its focus and what is unfolded in it.
  setMirror('status', reconcile(status, { key: 'name' }));
}
