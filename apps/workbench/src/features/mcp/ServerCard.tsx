import { codeOf, type McpServerState, type McpServerSummary, type McpSource } from '@codalus/protocol';
import { createEffect, createSignal, type JSX, Show } from 'solid-js';
import { attempt } from '../../core/commands.ts';
import { host } from '../../core/host.ts';
import type { NotificationAction } from '../../core/notifications.ts';
import { openFile } from '../../editors/tabs.ts';
import { ActionButtons } from '../../ui/Banner.tsx';
import { Problem } from '../../ui/Form.tsx';
import { Icon, IconButton } from '../../ui/Icon.tsx';
import { enterSecrets, remove, showWarning, signIn } from './actions.ts';
import { ServerLog } from './ServerLog.tsx';
import { refresh } from './status.ts';
import { ToolList } from './ToolList.tsx';

const STATES: Record<McpServerState, { label: string; icon: string; tone: string }> = {
  off: { label: 'Off', icon: 'circle-slash', tone: 'muted' },
  invalid: { label: 'Skipped', icon: 'error', tone: 'danger' },
  unapproved: { label: 'Not approved', icon: 'shield', tone: 'warning' },
  stopped: { label: 'Starts when needed', icon: 'circle-large-outline', tone: 'muted' },
  starting: { label: 'Starting…', icon: 'loading', tone: 'muted' },
  ready: { label: 'Running', icon: 'pass-filled', tone: 'success' },
  'needs-secret': { label: 'Needs a secret', icon: 'key', tone: 'warning' },
  'needs-sign-in': { label: 'Not signed in', icon: 'account', tone: 'warning' },
  failed: { label: 'Failed', icon: 'error', tone: 'danger' },
};

const SOURCES: Record<McpSource, string> = {
  settings: 'User settings',
  home: '~/.agents/mcp.json',
  workspace: 'This folder',
};

export function ServerCard(props: { server: McpServerSummary; blocked: boolean }): JSX.Element {
  const [tested, setTested] = createSignal('');
  const server = (): string => props.server.name;
  const is = (...states: McpServerState[]): boolean => states.includes(props.server.state);
  const mayRun = (): boolean => !props.blocked && !is('off', 'invalid', 'unapproved');
  createEffect(() => is('ready') || setTested(''));

  /** A failed start shows on the card, so it needs no notification as well. */
  async function starting(start: Promise<string | undefined>): Promise<void> {
    setTested('');
    try {
      const found = await start;
      await refresh();
      setTested(found ?? '');
    } catch (error) {
      await refresh();
      if (!props.server.problem && codeOf(error) !== 'cancelled') throw error;
    }
  }

  const test = (): Promise<void> => starting(host.mcp.test({ server: server() }));
  const restart = (): Promise<void> => starting(host.mcp.restart({ server: server() }).then(() => undefined));
  const stop = (): Promise<void> => host.mcp.stop({ server: server() });

  // One list for good, so that a button keeps the focus while the state changes.
  const actions: (NotificationAction & { when(): boolean })[] = [
    { label: 'Sign In…', when: () => mayRun() && is('needs-sign-in'), run: () => signIn(server()) },
    {
      label: 'Sign Out',
      when: () => props.server.signedIn,
      run: async () => showWarning(await host.mcp.signOut({ server: server() })),
    },
    {
      label: 'Enter Secret…',
      when: () => mayRun() && props.server.secrets.length > 0,
      run: async () => (await enterSecrets(props.server)) && test(),
    },
    { label: 'Test', when: mayRun, run: test },
    { label: 'Restart', when: () => mayRun() && !is('stopped'), run: restart },
    { label: 'Stop', when: () => is('ready'), run: stop },
    { label: 'Cancel', when: () => is('starting'), run: stop },
  ];

  return (
    <section class="card" aria-label={server()}>
      <div class="card-heading">
        <input
          type="checkbox"
          aria-label={`Use ${server()}`}
          title="Use this server"
          checked={!is('off')}
          onChange={({ currentTarget: box }) =>
            attempt(async () => {
              try {
                await host.mcp.setEnabled({ server: server(), enabled: box.checked });
                await refresh();
              } finally {
                box.checked = !is('off');
              }
            })
          }
        />
        <h3>{server()}</h3>
        <span class={`card-state tone-${STATES[props.server.state].tone}`} role="status">
          <Icon name={STATES[props.server.state].icon} />
          {STATES[props.server.state].label}
        </span>
        <span class="card-buttons">
          <ActionButtons actions={actions.filter(({ when }) => when())} />
          <IconButton icon="edit" label={`Edit ${server()}`} onClick={() => openFile(props.server.path)} />
          <Show when={props.server.source === 'settings'}>
            <IconButton icon="trash" label={`Remove ${server()}`} onClick={() => attempt(() => remove(server()))} />
          </Show>
        </span>
      </div>
      <p class="card-detail">
        <span class="badge">{SOURCES[props.server.source]}</span> <code>{props.server.target}</code>
      </p>
      <Problem text={props.server.problem} />
      <p class="card-note" aria-live="polite">
        {tested()}
      </p>
      <Show when={props.server.tools.length > 0}>
        <ToolList server={server()} tools={props.server.tools} />
      </Show>
      <Show when={!is('off', 'invalid', 'unapproved')}>
        <ServerLog server={server()} />
      </Show>
    </section>
  );
}
