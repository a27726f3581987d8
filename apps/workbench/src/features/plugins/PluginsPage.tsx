import { joinPath, type PluginSummary } from '@codalus/protocol';
import { For, type JSX, onMount, Show } from 'solid-js';
import types from '../../../../../resources/example-plugin/codalus.d.ts?raw';
import module from '../../../../../resources/example-plugin/index.mjs?raw';
import manifest from '../../../../../resources/example-plugin/plugin.json?raw';
import { attempt } from '../../core/commands.ts';
import { host } from '../../core/host.ts';
import { settings, writeSetting } from '../../core/session.ts';
import { openFile } from '../../editors/tabs.ts';
import { Problem } from '../../ui/Form.tsx';
import { Icon, IconButton } from '../../ui/Icon.tsx';
import { ensurePluginAllowed } from '../ai/consent.ts';
import { isAiOn } from '../ai/status.ts';
import { showOutput } from '../output/channel.ts';
import { pluginList, refreshPlugins } from './list.ts';
import '../../ui/list-page.css';
import './plugins.css';

const EXAMPLE = { name: 'example', files: { 'codalus.d.ts': types, 'index.mjs': module, 'plugin.json': manifest } };

const STATES: Record<PluginSummary['state'], { label: string; icon: string; tone: string }> = {
  off: { label: 'Off', icon: 'circle-slash', tone: 'muted' },
  invalid: { label: 'Skipped', icon: 'error', tone: 'danger' },
  stopped: { label: 'Starts when needed', icon: 'circle-large-outline', tone: 'muted' },
  running: { label: 'Running', icon: 'pass-filled', tone: 'success' },
  failed: { label: 'Failed', icon: 'error', tone: 'danger' },
};

async function setListed(
  key: `ai.plugins.${'disabled' | 'agreed' | 'allowedTools'}`,
  name: string,
  listed: boolean,
): Promise<void> {
  const value = [...settings[key].filter((other) => other !== name), ...(listed ? [name] : [])];
  await writeSetting(key, value);
  await refreshPlugins();
}

/** It shows what is stored, also when the change was cancelled or has failed. */
function Check(props: { label: string; role?: 'switch'; on: boolean; onChange(on: boolean): unknown }): JSX.Element {
  return (
    <input
      type="checkbox"
      role={props.role}
      aria-label={props.label}
      checked={props.on}
      onChange={async ({ currentTarget: box }) => {
        await attempt(() => props.onChange(box.checked));
        box.checked = props.on;
      }}
    />
  );
}

function PluginCard(props: { plugin: PluginSummary }): JSX.Element {
  const { plugin } = props;
  const { name } = plugin;
  const isUsable = (): boolean => plugin.state !== 'off' && plugin.state !== 'invalid';
  return (
    <section class="card" aria-label={name}>
      <div class="card-heading">
        <Check
          label={`Use ${name}`}
          role="switch"
          on={plugin.state !== 'off'}
          onChange={(on) => setListed('ai.plugins.disabled', name, !on)}
        />
        <h3>{name}</h3>
        <span class="description">{plugin.version}</span>
        <span class={`card-state tone-${STATES[plugin.state].tone}`} role="status">
          <Icon name={STATES[plugin.state].icon} />
          {STATES[plugin.state].label}
        </span>
        <span class="card-buttons">
          <Show when={isUsable() && isAiOn()}>
            <button type="button" class="button small" onClick={() => attempt(() => host.plugins.restart({ name }))}>
              {plugin.state === 'stopped' ? 'Start' : 'Restart'}
            </button>
            <IconButton icon="output" label={`Show the Log of ${name}`} onClick={() => showOutput(`Plugin: ${name}`)} />
          </Show>
          <IconButton icon="edit" label={`Edit the Manifest of ${name}`} onClick={() => openFile(plugin.manifest)} />
        </span>
      </div>
      <p class="card-detail">{plugin.description}</p>
      <Problem text={plugin.problem} />
      <Show when={isUsable()}>
        <dl class="plugin-parts">
          <Show when={plugin.providers.length > 0}>
            <dt>Providers</dt>
            <dd>
              {plugin.providers.join(', ')}
              <span class="plugin-choice">
                <Check
                  label={`${name} may get your questions`}
                  on={settings['ai.plugins.agreed'].includes(name)}
                  onChange={(on) => (on ? ensurePluginAllowed(name) : setListed('ai.plugins.agreed', name, false))}
                />
                May get your questions
              </span>
            </dd>
          </Show>
          <Show when={plugin.tools.length > 0}>
            <dt>Tools</dt>
          </Show>
          <For each={plugin.tools}>
            {(tool) => (
              <dd>
                <code>{tool}</code>
                <span class="plugin-choice">
                  <Check
                    label={`${tool} runs unasked`}
                    on={settings['ai.plugins.allowedTools'].includes(`${name}/${tool}`)}
                    onChange={(on) => setListed('ai.plugins.allowedTools', `${name}/${tool}`, on)}
                  />
                  Runs unasked
                </span>
              </dd>
            )}
          </For>
          <Show when={plugin.commands.length > 0}>
            <dt>Commands</dt>
          </Show>
          <For each={plugin.commands}>
            {(command) => (
              <dd>
                <span>
                  <code>/{command.name}</code> <span class="description">{command.title}</span>
                </span>
              </dd>
            )}
          </For>
        </dl>
      </Show>
    </section>
  );
}

export function PluginsPage(): JSX.Element {
  onMount(() => void attempt(refreshPlugins));
  const hasExample = (): boolean => pluginList.plugins.some(({ name }) => name === EXAMPLE.name);
  return (
    <section class="list-page" aria-label="Plugins">
      <div class="list-page-body">
        <header>
          <div>
            <h2>Plugins</h2>
            <p>
              A plugin runs with your rights, outside the sandbox: it can read any file of yours, never-sent ones too,
              and reach any host. Install only what you trust.
            </p>
          </div>
          <span class="page-buttons">
            <button type="button" class="button" data-autofocus onClick={() => attempt(refreshPlugins)}>
              Refresh
            </button>
            <Show when={pluginList.folder && !hasExample()}>
              <button type="button" class="button primary" onClick={() => attempt(() => host.plugins.install(EXAMPLE))}>
                Install the Example
              </button>
            </Show>
          </span>
        </header>
        <For each={pluginList.plugins}>{(plugin) => <PluginCard plugin={plugin} />}</For>
        <Show when={pluginList.folder}>
          {(folder) => (
            <p class="description plugin-advice">
              {pluginList.plugins.length === 0 && 'No plugins yet. '}To add one, put its folder in{' '}
              <code>{joinPath(folder(), '')}</code> and press Refresh.
              {!isAiOn() && ' No plugin runs while AI is off.'}
            </p>
          )}
        </Show>
      </div>
    </section>
  );
}
