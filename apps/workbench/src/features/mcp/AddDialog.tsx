import { type McpTemplate, messageOf } from '@codalus/protocol';
import { createResource, createSignal, For, type JSX } from 'solid-js';
import { createStore } from 'solid-js/store';
import { host } from '../../core/host.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { Checkbox, FormButtons, Problem, TextField } from '../../ui/Form.tsx';
import { Icon, IconButton } from '../../ui/Icon.tsx';
import { ensureAllowed } from '../ai/consent.ts';
import { showWarning } from './actions.ts';
import { entryOf, type Form, formOf, isAddress } from './form.ts';
import { refresh } from './status.ts';

const blank = (): Form => ({ name: '', target: '', rows: [], template: undefined });

export function AddDialog(props: { onClose(): void }): JSX.Element {
  const [templates] = createResource(() => host.mcp.templates());
  const [template, setTemplate] = createSignal<McpTemplate>();
  const [form, setForm] = createStore(blank());
  const [problem, setProblem] = createSignal('');
  const [saving, setSaving] = createSignal(false);
  const remote = (): boolean => isAddress(form.target);
  const noun = (): string => (remote() ? 'Header' : 'Variable');

  function start(chosen?: McpTemplate): void {
    setTemplate(chosen);
    setForm(chosen ? formOf(chosen.name, chosen.entry) : blank());
    setProblem('');
  }

  async function add(event: Event): Promise<void> {
    event.preventDefault();
    try {
      if (remote() && URL.canParse(form.target) && !(await ensureAllowed('mcp', form.target.trim()))) return;
      setSaving(true);
      showWarning(await host.mcp.add({ server: form.name.trim(), ...entryOf(form) }));
      await refresh();
      props.onClose();
    } catch (error) {
      setProblem(messageOf(error));
      setSaving(false);
    }
  }

  function Choice(choice: { template?: McpTemplate }): JSX.Element {
    return (
      <button type="button" aria-pressed={template() === choice.template} onClick={() => start(choice.template)}>
        {choice.template?.title ?? 'By Hand'}
      </button>
    );
  }

  return (
    <Dialog label="Add MCP Server" class="mcp-dialog" onCancel={props.onClose}>
      <h2>Add MCP Server</h2>
      <form class="form-grid" onSubmit={add}>
        <fieldset class="mcp-choices" aria-label="Template">
          <Choice />
          <For each={templates()}>{(each) => <Choice template={each} />}</For>
        </fieldset>
        <p class="dialog-detail">
          {template()
            ? `${template()?.description}\nNeeds ${template()?.hosts}.`
            : "Paste the command or the address from the server's own instructions."}
        </p>
        <TextField label="Name" autofocus required value={form.name} onText={(text) => setForm('name', text)} />
        <TextField
          label="Command or Address"
          class="mcp-code"
          required
          placeholder="npx -y package@version, or https://…"
          value={form.target}
          onText={(text) => setForm('target', text)}
        />
        <For each={form.rows}>
          {(row, index) => (
            <fieldset class="mcp-row" aria-label={`${noun()} ${index() + 1}`}>
              <input
                class="field mcp-code"
                aria-label={`${noun()} name`}
                placeholder={noun()}
                required
                spellcheck={false}
                value={row.name}
                onInput={(event) => setForm('rows', index(), 'name', event.target.value)}
              />
              <input
                class="field mcp-code"
                aria-label="Value"
                placeholder={row.secret ? 'Kept in the credential store' : 'Kept in your settings'}
                type={row.secret ? 'password' : 'text'}
                autocomplete="off"
                spellcheck={false}
                value={row.value}
                onInput={(event) => setForm('rows', index(), 'value', event.target.value)}
              />
              <Checkbox label="Secret" on={row.secret} onChange={(on) => setForm('rows', index(), 'secret', on)} />
              <IconButton
                icon="close"
                label="Remove"
                onClick={() => setForm('rows', (rows) => rows.filter((other) => other !== row))}
              />
            </fieldset>
          )}
        </For>
        <button
          type="button"
          class="button small"
          onClick={() => setForm('rows', form.rows.length, { name: '', value: '', secret: true })}
        >
          Add {noun()}
        </button>
        <p class="mcp-caution">
          <Icon name="shield" class="tone-warning" />
          <span>
            {remote()
              ? 'The arguments of each call leave this machine for that address.'
              : 'This program runs outside the sandbox, with your rights.'}{' '}
            {template()?.caution}
          </span>
        </p>
        <Problem text={problem() || template()?.missing} />
        <FormButtons accept="Add" disabled={saving()} onCancel={props.onClose} />
      </form>
    </Dialog>
  );
}
