import { MEDIA_APIS, type ModelChoices, mediaKindOf, REASONING_EFFORTS, type ReasoningEffort } from '@codalus/protocol';
import { For, type JSX, Show } from 'solid-js';
import { attempt } from '../../../core/commands.ts';
import { settings, writeSetting } from '../../../core/session.ts';
import { Checkbox, TextField } from '../../../ui/Form.tsx';
import type { ModelRow } from './rows.ts';

export function toggleFavourite(reference: string): Promise<void> {
  const all = settings['ai.favouriteModels'];
  return attempt(() =>
    writeSetting(
      'ai.favouriteModels',
      all.includes(reference) ? all.filter((each) => each !== reference) : [...all, reference],
    ),
  );
}

/** The highlighted model's own choices. They hold wherever that model is used. */
export function ModelOptions(props: { row: ModelRow }): JSX.Element {
  const choices = (): ModelChoices => settings['ai.models'][props.row.reference] ?? {};
  const api = (): string => props.row.provider.api;

  function change(changes: ModelChoices): Promise<void> {
    const own = JSON.parse(JSON.stringify({ ...choices(), ...changes }));
    const all = { ...settings['ai.models'], [props.row.reference]: Object.keys(own).length > 0 ? own : undefined };
    return attempt(() => writeSetting('ai.models', all));
  }

  return (
    <fieldset class="model-options form-grid" aria-label="Model options">
      <div>
        <h3>{props.row.model.id}</h3>
        <p class="dialog-detail">{[props.row.provider.label, props.row.model.detail].filter(Boolean).join(' · ')}</p>
      </div>
      <Checkbox
        label="Favourite"
        on={settings['ai.favouriteModels'].includes(props.row.reference)}
        onChange={() => toggleFavourite(props.row.reference)}
      />
      <Show when={MEDIA_APIS.includes(api())}>
        <label class="form-field">
          Makes
          <select
            class="field"
            value={props.row.model.makes ?? 'text'}
            onChange={({ target }) => {
              const byName = mediaKindOf(api(), props.row.model.id) ?? 'text';
              void change({ makes: target.value === byName ? undefined : (target.value as ModelChoices['makes']) });
            }}
          >
            <option value="text">Text</option>
            <option value="image">Pictures</option>
            <option value="video">Videos</option>
          </select>
        </label>
      </Show>
      <Show
        when={!props.row.model.makes}
        fallback={<p class="dialog-detail">It gets your question and attached pictures, and nothing else.</p>}
      >
        <Show when={props.row.model.reasons !== false}>
          <label class="form-field">
            Reasoning effort
            <select
              class="field"
              value={choices().effort ?? ''}
              onChange={(event) => change({ effort: (event.target.value as ReasoningEffort) || undefined })}
            >
              <option value="">Model's default</option>
              <For each={REASONING_EFFORTS}>
                {(effort) => <option value={effort}>{effort.charAt(0).toUpperCase() + effort.slice(1)}</option>}
              </For>
            </select>
          </label>
        </Show>
        <TextField
          label="Temperature"
          type="number"
          min={0}
          max={api() === 'anthropic' ? 1 : 2}
          step="any"
          placeholder="Model's default"
          value={choices().temperature ?? ''}
          onChange={({ target }) =>
            target.reportValidity() && change({ temperature: target.value === '' ? undefined : target.valueAsNumber })
          }
        />
        <Show when={api() !== 'ollama' && api() !== 'plugin'}>
          <Checkbox
            label="Provider's web search"
            title="In the chat, the model may search the web with words from your conversation. The provider may charge for it."
            on={choices().webSearch ?? false}
            onChange={(on) => change({ webSearch: on || undefined })}
          />
        </Show>
        <Checkbox
          label="Stream answers"
          on={choices().streaming ?? true}
          onChange={(on) => change({ streaming: on ? undefined : false })}
        />
      </Show>
      <hr />
      <Checkbox
        label="Show thinking (all models)"
        on={settings['ai.chat.showThinking']}
        onChange={(on) => attempt(() => writeSetting('ai.chat.showThinking', on ? undefined : false))}
      />
    </fieldset>
  );
}
