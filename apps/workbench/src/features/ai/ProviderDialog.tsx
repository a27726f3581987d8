import { API_NAMES, type ApiName, count, messageOf, type ProviderForm, type ProviderSummary } from '@codalus/protocol';
import { createResource, createSignal, For, type JSX, Show } from 'solid-js';
import { createStore } from 'solid-js/store';
import { host } from '../../core/host.ts';
import { notify } from '../../core/notifications.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { Checkbox, FormButtons, Problem, TextField } from '../../ui/Form.tsx';
import { showDialog } from '../../ui/show-dialog.tsx';

import { ensureAllowed } from './consent.ts';
import { API_LABELS, PRESETS } from './presets.ts';
import './providers.css';
import { ensureOn } from './switches.ts';

const originOf = (address: string): string | undefined => (URL.canParse(address) ? new URL(address).origin : undefined);

/** Asks for consent where that is due, then lists the models. Undefined if the user declines. */
export async function testProvider(form: ProviderForm): Promise<string | undefined> {
  if (!(await ensureOn()) || (originOf(form.endpoint) && !(await ensureAllowed('provider', form.endpoint))))
    return undefined;
  return `Connected. It lists ${count((await host.ai.testProvider(form)).length, 'model')}.`;
}

export function formOf({ name, api, endpoint, keyless = false }: ProviderSummary): ProviderForm {
  return { name, api: api as ApiName, endpoint, keyless, key: '', was: name };
}

function ProviderDialog(props: { editing?: ProviderSummary; onClose(saved?: string): void }): JSX.Element {
  const { editing } = props;
  const [form, setForm] = createStore<ProviderForm>(
    editing ? formOf(editing) : { name: '', api: 'openai-chat', endpoint: '', key: '', keyless: false },
  );
  const [preset, setPreset] = createSignal<(typeof PRESETS)[number]>();
  const [outcome, setOutcome] = createSignal<{ text?: string; problem?: string }>();
  const [busy, setBusy] = createSignal(false);
  const [stored] = createResource(
    () => editing && host.ai.keyState({ provider: editing.name, endpoint: editing.endpoint }).catch(() => undefined),
  );
  const entered = (): ProviderForm => ({ ...form, name: form.name.trim(), endpoint: form.endpoint.trim() });

  function keyHint(): string {
    if (!stored() || stored()?.kept === 'none') return "Kept in your system's credential store";
    return originOf(form.endpoint) === stored()?.origin
      ? 'Leave empty to keep the stored key'
      : 'The address has changed, so enter the key again';
  }

  async function working(work: () => Promise<string | undefined>): Promise<void> {
    setBusy(true);
    setOutcome(undefined);
    try {
      setOutcome({ text: await work() });
    } catch (error) {
      setOutcome({ problem: messageOf(error) });
    } finally {
      setBusy(false);
    }
  }

  async function save(): Promise<undefined> {
    if (originOf(form.endpoint) && !(await ensureAllowed('provider', entered().endpoint))) return;
    const { warning } = await host.ai.saveProvider(entered());
    if (warning) notify({ severity: 'warning', message: warning });
    props.onClose(entered().name);
  }

  const title = editing ? `Edit ${editing.label}` : 'Add a Provider';
  return (
    <Dialog label={title} class="provider-dialog" onCancel={() => props.onClose()}>
      <h2>{title}</h2>
      <form
        class="form-grid"
        onSubmit={(event) => {
          event.preventDefault();
          void working(save);
        }}
      >
        <Show when={!editing}>
          <fieldset class="provider-presets" aria-label="Presets">
            <For each={PRESETS}>
              {(each) => (
                <button
                  type="button"
                  class="button small"
                  aria-pressed={preset() === each}
                  onClick={() => {
                    setPreset(each);
                    // A key that was typed for another provider must not go to this one.
                    setForm({ name: each.name, api: each.api, endpoint: each.endpoint, key: '' });
                  }}
                >
                  {each.name}
                </button>
              )}
            </For>
          </fieldset>
        </Show>
        <TextField
          label="Name"
          autofocus
          required
          pattern="[^:]+"
          title="A name has no colon."
          maxLength={60}
          value={form.name}
          onText={(text) => setForm('name', text)}
        />
        <label class="form-field">
          API
          <select class="field" value={form.api} onChange={(event) => setForm('api', event.target.value as ApiName)}>
            <For each={API_NAMES}>{(api) => <option value={api}>{API_LABELS[api]}</option>}</For>
          </select>
        </label>
        <TextField
          label="Address"
          required
          placeholder="https://…/v1"
          value={form.endpoint}
          onText={(text) => setForm('endpoint', text)}
        />
        <Show when={preset()?.note}>{(note) => <p class="dialog-detail">{note()}</p>}</Show>
        <TextField
          label="API Key"
          type="password"
          autocomplete="off"
          disabled={form.keyless}
          placeholder={form.keyless ? '' : keyHint()}
          value={form.key}
          onText={(text) => setForm('key', text)}
        />
        <Checkbox label="Connect without an API key" on={form.keyless} onChange={(on) => setForm('keyless', on)} />
        <Problem text={outcome()?.problem} />
        <Show when={outcome()?.text}>
          <p class="dialog-detail" role="status">
            {outcome()?.text}
          </p>
        </Show>
        <FormButtons accept="Save" disabled={busy()} onCancel={props.onClose}>
          <button
            type="button"
            class="button provider-test"
            disabled={busy()}
            onClick={(event) => event.currentTarget.form?.reportValidity() && working(() => testProvider(entered()))}
          >
            Test
          </button>
        </FormButtons>
      </form>
    </Dialog>
  );
}

/** Gives the name that the provider was saved under, or nothing if the user cancels. */
export function editProvider(editing?: ProviderSummary): Promise<string | undefined> {
  return showDialog<string>((close) => <ProviderDialog editing={editing} onClose={close} />);
}
