import type { McpStatus } from '@codalus/protocol';
import { createSignal, For, type JSX, onCleanup, Show } from 'solid-js';
import { commandAction } from '../../core/commands.ts';
import { onReconnect } from '../../core/host.ts';
import { type NotificationAction, showUnlessDisconnected } from '../../core/notifications.ts';
import { shortPath } from '../../core/session.ts';
import { openFile } from '../../editors/tabs.ts';
import { Banner } from '../../ui/Banner.tsx';
import { AddDialog } from './AddDialog.tsx';
import { FolderFile } from './FolderFile.tsx';
import { ServerCard } from './ServerCard.tsx';
import { mcpStatus, refresh } from './status.ts';
import '../../ui/list-page.css';
import './mcp.css';

const FIXES: Record<NonNullable<McpStatus['blocked']>['by'], NotificationAction[]> = {
  user: [commandAction('Turn On AI Assistance', 'ai.turnOn')],
  trust: [commandAction('Trust This Folder…', 'trust.grant')],
  folder: [],
};

export function ServersPage(): JSX.Element {
  const [adding, setAdding] = createSignal(false);
  const load = (): void => void refresh().catch(showUnlessDisconnected);
  load();
  onCleanup(onReconnect(load));

  return (
    <section class="list-page" aria-label="MCP Servers">
      <Show when={mcpStatus()?.blocked}>
        {(blocked) => (
          <Banner icon="info" actions={FIXES[blocked().by]}>
            {blocked().reason}
          </Banner>
        )}
      </Show>
      <Show when={mcpStatus()?.workspaceFile}>{(file) => <FolderFile file={file()} />}</Show>
      <For each={mcpStatus()?.problems}>
        {(problem) => (
          <Banner icon="warning" actions={[{ label: 'Open File', run: () => openFile(problem.path) }]}>
            {shortPath(problem.path)}: {problem.message}
          </Banner>
        )}
      </For>
      <div class="list-page-body">
        <header>
          <div>
            <h2>MCP Servers</h2>
            <p>
              Servers give agent mode more tools. They start when the agent first needs them and run outside the
              sandbox. Each call asks first, and its result is redacted.
            </p>
          </div>
          <button type="button" class="button primary" data-autofocus onClick={() => setAdding(true)}>
            Add Server…
          </button>
        </header>
        <For each={mcpStatus()?.servers}>
          {(server) => <ServerCard server={server} blocked={mcpStatus()?.blocked !== undefined} />}
        </For>
        <Show when={mcpStatus()?.servers.length === 0}>
          <div class="empty-state">
            <p>No servers yet. Add one from a template or by hand. Those in ~/.agents/mcp.json appear here too.</p>
          </div>
        </Show>
      </div>
      <Show when={adding()}>
        <AddDialog onClose={() => setAdding(false)} />
      </Show>
    </section>
  );
}
