import { type ModelUsage, messageOf, type Price } from '@codalus/protocol';
import { createSignal, For, type JSX, Show } from 'solid-js';
import { settings, writeSetting } from '../../core/session.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { FormButtons, Problem, TextField } from '../../ui/Form.tsx';
import { TOKEN_KINDS } from './figures.ts';

export function PriceDialog(props: { model: ModelUsage; onClose(): void }): JSX.Element {
  const { model, price } = props.model;
  const [problem, setProblem] = createSignal('');

  function write(next: Price | undefined): void {
    writeSetting('ai.usage.prices', { ...settings['ai.usage.prices'], [model]: next }).then(
      props.onClose,
      (error: unknown) => setProblem(messageOf(error)),
    );
  }

  function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const filled = [...new FormData(event.currentTarget)].filter(([, text]) => text !== '');
    write(Object.fromEntries(filled.map(([key, text]) => [key, Number(text)])) as Price);
  }

  return (
    <Dialog label="Set Price" class="usage-price" onCancel={props.onClose}>
      <form onSubmit={submit}>
        <h2>Price of {model}</h2>
        <p class="dialog-detail">In US dollars for a million tokens. It applies to past usage too, in every folder.</p>
        <div class="usage-price-fields">
          <For each={TOKEN_KINDS}>
            {({ key, label }) => (
              <TextField
                label={label}
                type="number"
                name={key}
                min="0"
                step="any"
                required={!key.startsWith('cache')}
                placeholder={key.startsWith('cache') ? 'As input' : undefined}
                value={price?.[key] ?? ''}
              />
            )}
          </For>
        </div>
        <Problem text={problem()} />
        <FormButtons accept="Save" onCancel={props.onClose}>
          <Show when={Object.hasOwn(settings['ai.usage.prices'], model)}>
            <button type="button" class="button" onClick={() => write(undefined)}>
              Remove My Price
            </button>
          </Show>
        </FormButtons>
      </form>
    </Dialog>
  );
}
