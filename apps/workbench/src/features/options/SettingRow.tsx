import { messageOf, type SettingDescription, type SettingsTarget } from '@codalus/protocol';
import { createSignal, createUniqueId, For, type JSX, Match, Show, Switch } from 'solid-js';
import { runCommand } from '../../core/commands.ts';
import { host } from '../../core/host.ts';
import { trust } from '../../core/session.ts';
import { IconButton } from '../../ui/Icon.tsx';

interface SettingRowProps {
  setting: SettingDescription;
  target: SettingsTarget;
  /** What each file sets, if anything. */
  user: unknown;
  workspace: unknown;
}

const isNumeric = (schema: unknown): boolean => /^(number|integer)$/.test(Object(schema).type);

function Control(props: {
  id: string;
  target: SettingsTarget;
  setting: SettingDescription;
  value: unknown;
  write(value: unknown): Promise<boolean>;
}): JSX.Element {
  const { schema } = props.setting;
  const common = { id: props.id, 'aria-describedby': `${props.id}-description` };
  const isList = schema.type === 'array' && (isNumeric(schema.items) || Object(schema.items).type === 'string');
  const fromText = (text: string, itsSchema: unknown): unknown => (isNumeric(itsSchema) ? Number(text) : text);

  return (
    <Switch
      fallback={
        <button
          {...common}
          type="button"
          class="button small"
          onClick={() => runCommand(props.target === 'user' ? 'settings.openUserFile' : 'settings.openWorkspaceFile')}
        >
          Edit in settings.json
        </button>
      }
    >
      <Match when={schema.type === 'boolean'}>
        <input
          {...common}
          type="checkbox"
          checked={props.value === true}
          onChange={async ({ currentTarget: box }) => {
            if (!(await props.write(box.checked))) box.checked = props.value === true;
          }}
        />
      </Match>
      <Match when={schema.enum}>
        <select {...common} class="field" onChange={(event) => props.write(event.currentTarget.value)}>
          <For each={schema.enum}>
            {(choice) => <option selected={choice === props.value}>{String(choice)}</option>}
          </For>
        </select>
      </Match>
      <Match when={isNumeric(schema) || schema.type === 'string'}>
        <input
          {...common}
          class="field"
          type={isNumeric(schema) ? 'number' : 'text'}
          spellcheck={false}
          value={String(props.value)}
          onChange={({ currentTarget: { value } }) =>
            props.write(value.trim() === '' ? undefined : fromText(value.trim(), schema))
          }
        />
      </Match>
      <Match when={isList}>
        <textarea
          {...common}
          class="field"
          placeholder="One on each line"
          spellcheck={false}
          value={(props.value as unknown[]).join('\n')}
          onChange={({ currentTarget: { value } }) =>
            props.write(
              value.split('\n').flatMap((line) => (line.trim() === '' ? [] : fromText(line.trim(), schema.items))),
            )
          }
        />
      </Match>
    </Switch>
  );
}

export function SettingRow(props: SettingRowProps): JSX.Element {
  const { setting } = props;
  const id = createUniqueId();
  const [problem, setProblem] = createSignal<string>();
  const own = (): unknown => props[props.target];
  const isNarrowing = (): boolean => props.target === 'workspace' && setting.scope === 'narrow';

  function shown(): unknown {
    // A workspace adds to the user's list, and leaves a switch alone unless it turns it off.
    if (isNarrowing()) return own() ?? (Array.isArray(setting.default) ? [] : true);
    return own() ?? props.user ?? setting.default;
  }

  async function write(value: unknown): Promise<boolean> {
    try {
      await host.settings.write({
        target: props.target,
        key: setting.key,
        value: isNarrowing() && value === true ? undefined : value,
      });
      setProblem(undefined);
    } catch (error) {
      setProblem(messageOf(error));
    }
    return problem() === undefined;
  }

  function note(): string | undefined {
    if (props.target === 'workspace') {
      return setting.scope === 'trusted' && trust() !== 'trusted'
        ? 'This applies only once you trust the folder.'
        : undefined;
    }
    if (props.workspace === undefined) return undefined;
    return `This workspace ${setting.scope === 'narrow' && Array.isArray(props.workspace) ? 'adds' : 'sets it to'} ${JSON.stringify(props.workspace)}.`;
  }

  return (
    <div class="setting" classList={{ changed: own() !== undefined }}>
      <div class="setting-text">
        <label for={id}>{setting.title}</label> <code>{setting.key}</code>
        <p id={`${id}-description`}>{setting.description}</p>
        <Show when={/^ai\.(provider|model)$/.test(setting.key)}>
          <button type="button" class="link" onClick={() => runCommand('ai.chooseProvider')}>
            Choose AI Provider…
          </button>
        </Show>
        <Show when={note()}>
          <p class="tone-warning">{note()}</p>
        </Show>
        <Show when={problem()}>
          <p class="tone-danger" role="alert">
            {problem()}
          </p>
        </Show>
      </div>
      <Control id={id} target={props.target} setting={setting} value={shown()} write={write} />
      <IconButton
        icon="discard"
        label={`Reset ${setting.title}`}
        disabled={own() === undefined}
        onClick={() => write(undefined)}
      />
    </div>
  );
}
