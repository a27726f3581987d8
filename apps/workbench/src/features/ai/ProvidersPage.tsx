import { type KeyState, messageOf, type ProviderSummary } from '@codalus/protocol';
import { createResource, createSignal, For, type JSX, Show } from 'solid-js';
import { attempt, runCommand } from '../../core/commands.ts';
import { ask } from '../../core/dialogs.ts';
import { host } from '../../core/host.ts';
import { notify } from '../../core/notifications.ts';
import { settings } from '../../core/session.ts';
import { Problem } from '../../ui/Form.tsx';
import { IconButton } from '../../ui/Icon.tsx';
import { withdraw } from './consent.ts';
import { editProvider, formOf, testProvider } from './ProviderDialog.tsx';
import { API_LABELS } from './presets.ts';
import { createProviderList } from './provider-list.ts';
import '../../ui/list-page.css';

const KEY_STATES: Record<KeyState['kept'], string> = {
  none: 'no key',
  store: 'key in the credential store',
  memory: 'key kept until Codalus closes',
  run: 'key for this run',
};

async function remove({ name, label, endpoint }: ProviderSummary): Promise<void> {
  const { host: site } = new URL(endpoint);
  const consent = settings['network.allowedHosts'].includes(site)
    ? `, and your consent to ${site} unless something else needs it`
    : '';
  const agreed = await ask({
    title: `Remove ${label}?`,
    detail: `This removes its entry in your settings, its key, the model choices that name it${consent}. Saved conversations stay.`,
    choices: ['Remove'],
    destructive: true,
  });
  const { warning } = (agreed && (await host.ai.removeProvider({ name }))) || {};
  if (warning) notify({ severity: 'warning', message: warning });
}

function ProviderCard(props: { provider: ProviderSummary }): JSX.Element {
  const { provider } = props;
  const [key, { refetch }] = createResource(() =>
    host.ai.keyState({ provider: provider.name, endpoint: provider.endpoint }).catch(() => undefined),
  );
  const [tested, setTested] = createSignal<{ text?: string; problem?: string }>({});
  async function test(): Promise<void> {
    setTested({ text: 'Testing…' });
    setTested(
      await testProvider(formOf(provider)).then(
        (text) => ({ text }),
        (error) => ({ problem: messageOf(error) }),
      ),
    );
  }
  return (
    <section class="card" aria-label={provider.label}>
      <div class="card-heading">
        <h3>{provider.label}</h3>
        <Show when={settings['ai.provider'] === provider.name}>
          <span class="card-state tone-success">Chat uses {settings['ai.model'] || 'its first model'}</span>
        </Show>
        <span class="card-buttons">
          <button type="button" class="button small" onClick={test}>
            Test
          </button>
          <IconButton icon="edit" label="Edit" onClick={() => editProvider(provider).then(() => refetch())} />
          <IconButton icon="trash" label="Remove" onClick={() => attempt(() => remove(provider))} />
        </span>
      </div>
      <p class="card-detail">
        <code>{provider.endpoint}</code> · {API_LABELS[formOf(provider).api]} API
        {key.latest && ` · ${KEY_STATES[key.latest.kept]}`}
      </p>
      <Problem text={tested().problem} />
      <p class="card-note" role="status">
        {tested().text}
      </p>
    </section>
  );
}

export function ProvidersPage(): JSX.Element {
  const providers = createProviderList();
  return (
    <section class="list-page" aria-label="AI Providers">
      <div class="list-page-body">
        <header>
          <div>
            <h2>AI Providers</h2>
            <p>Each has its own address and key. The model picker lists the models of them all.</p>
          </div>
          <span class="page-buttons">
            <button type="button" class="button" onClick={() => runCommand('ai.chooseModel')}>
              Choose Model…
            </button>
            <button type="button" class="button primary" data-autofocus onClick={() => editProvider()}>
              Add Provider…
            </button>
          </span>
        </header>
        <For
          each={providers()?.filter(({ plugin }) => !plugin)}
          fallback={<p class="description">No providers yet. Add one from a preset, or by its address.</p>}
        >
          {(provider) => <ProviderCard provider={provider} />}
        </For>
        <header class="provider-hosts-heading">
          <div>
            <h2>Allowed Hosts</h2>
            <p>
              Besides this machine, Codalus itself connects only to these. Withdrawing one ends its requests at once.
            </p>
          </div>
        </header>
        <ul class="provider-hosts" aria-label="Allowed hosts">
          <For
            each={settings['network.allowedHosts']}
            fallback={<li class="description">None. Codalus asks before it first needs one.</li>}
          >
            {(name) => (
              <li>
                <code>{name}</code>
                <button
                  type="button"
                  class="button small"
                  aria-label={`Withdraw ${name}`}
                  onClick={() => attempt(() => withdraw(name))}
                >
                  Withdraw
                </button>
              </li>
            )}
          </For>
        </ul>
      </div>
    </section>
  );
}
