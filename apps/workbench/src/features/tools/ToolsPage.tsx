import type { BuiltInTool, ToolKind } from '@codalus/protocol';
import { createEffect, createSignal, For, Index, type JSX, on, onCleanup, Show } from 'solid-js';
import { runCommand } from '../../core/commands.ts';
import { host, onReconnect } from '../../core/host.ts';
import { showError, showUnlessDisconnected } from '../../core/notifications.ts';
import { settings, writeSetting } from '../../core/session.ts';
import '../../ui/list-page.css';
import './tools.css';

const GROUPS: [string, ToolKind[]][] = [
  ['Reading and searching', ['read', 'search']],
  ['Changing files', ['edit', 'move', 'delete']],
  ['Running programs', ['execute']],
  ['Other', ['think', 'fetch', 'other']],
];

export function ToolsPage(): JSX.Element {
  const [tools, setTools] = createSignal<BuiltInTool[]>([]);
  // Ahead of the setting, so that quick clicks build on each other.
  const [disabled, setDisabled] = createSignal<string[]>([]);
  let writes = 0;
  const adopt = (): void => void (writes === 0 && setDisabled([...settings['ai.agent.disabledTools']]));
  const load = (): void => void host.tools.builtIn().then(setTools, showUnlessDisconnected);
  createEffect(on(() => settings['ai.agent.disabledTools'].join(), adopt));
  load();
  onCleanup(host.settings.on('changed', load));
  onCleanup(host.harness.on('changed', load));
  onCleanup(onReconnect(load));

  const isOn = ({ name, barred }: BuiltInTool): boolean => !barred && !disabled().includes(name);

  async function choose(chosen: BuiltInTool[], wanted: boolean): Promise<void> {
    const names = chosen.map(({ name }) => name);
    const value = setDisabled([...disabled().filter((name) => !names.includes(name)), ...(wanted ? [] : names)]);
    writes++;
    await writeSetting('ai.agent.disabledTools', value).catch(showError);
    writes--;
    adopt();
  }

  function Row(props: { tool: BuiltInTool }): JSX.Element {
    return (
      <li>
        <label>
          <input
            type="checkbox"
            checked={isOn(props.tool)}
            disabled={props.tool.barred !== undefined}
            onChange={({ currentTarget }) => choose([props.tool], currentTarget.checked)}
          />
          <code>{props.tool.name}</code>
        </label>
        <span class="description" title={props.tool.description}>
          <Show when={props.tool.barred} fallback={props.tool.description}>
            Off: {props.tool.barred}.
          </Show>
        </span>
      </li>
    );
  }

  return (
    <section class="list-page" aria-label="Agent Tools">
      <div class="list-page-body">
        <header>
          <div>
            <h2>Agent Tools</h2>
            <p>
              {tools().filter(isOn).length} of {tools().length} built-in tools are on. One that is off isn't offered to
              the model, and can't be called. More come from{' '}
              <button type="button" class="link" onClick={() => runCommand('mcp.servers')}>
                MCP servers
              </button>
              .
            </p>
          </div>
          <div class="page-buttons">
            <button type="button" class="button" data-autofocus onClick={() => choose(tools(), true)}>
              Enable All
            </button>
            <button type="button" class="button" onClick={() => choose(tools(), false)}>
              Disable All
            </button>
          </div>
        </header>
        <For each={GROUPS}>
          {([title, kinds]) => (
            <div class="card">
              <div class="card-heading">
                <h3>{title}</h3>
              </div>
              <ul class="tool-rows" aria-label={title}>
                <Index each={tools().filter(({ kind }) => kinds.includes(kind))}>
                  {(tool) => <Row tool={tool()} />}
                </Index>
              </ul>
            </div>
          )}
        </For>
      </div>
    </section>
  );
}
