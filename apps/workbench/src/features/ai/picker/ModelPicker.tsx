import {
  codeOf,
  type ListedAgent,
  MEDIA_NOUNS,
  MODEL_ROLES,
  messageOf,
  modelReference,
  type ProviderSummary,
  parseModelReference,
} from '@codalus/protocol';
import { createEffect, createMemo, createSignal, For, type JSX, Match, on, onCleanup, Show, Switch } from 'solid-js';
import { createStore } from 'solid-js/store';
import { attempt, runCommand } from '../../../core/commands.ts';
import { host } from '../../../core/host.ts';
import { showUnlessDisconnected } from '../../../core/notifications.ts';
import { settings, writeSetting } from '../../../core/session.ts';
import { Dialog } from '../../../ui/Dialog.tsx';
import { Icon } from '../../../ui/Icon.tsx';
import { showDialog } from '../../../ui/show-dialog.tsx';
import { ensureAllowed } from '../consent.ts';
import { editProvider } from '../ProviderDialog.tsx';
import { createProviderList } from '../provider-list.ts';
import { aiStatus } from '../status.ts';
import { askKey } from '../steps.ts';
import { ModelOptions, toggleFavourite } from './ModelOptions.tsx';
import { type AgentRow, type Listing, type ModelRow, type Row, rowsOf } from './rows.ts';

type Role = keyof typeof MODEL_ROLES | 'ai.model';
const ROLES = Object.entries({ 'ai.model': 'Chat', ...MODEL_ROLES }) as [Role, string][];

const tokens = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

const needsConsent = (error: unknown): boolean => codeOf(error)?.endsWith('not-allowed') ?? false;

function ModelLine(props: { row: ModelRow; inUse: boolean }): JSX.Element {
  const model = (): ModelRow['model'] => props.row.model;
  return (
    <>
      <Icon
        name={props.inUse ? 'check' : props.row.typed ? 'edit' : 'blank'}
        label={props.inUse ? 'In use' : undefined}
      />
      <span class="label">{props.row.typed ? `Use "${model().id}"` : model().id}</span>
      <span class="description">{props.row.typed || props.row.favourite ? props.row.provider.label : ''}</span>
      <span class="model-takes">
        <Show when={model().makes}>{(kind) => <span class="badge">Makes {MEDIA_NOUNS[kind()]}s</span>}</Show>
        {model().forwarded && <Icon name="cloud" label="Runs on another machine" />}
        {model().tools && <Icon name="tools" label="Takes tools" />}
        {model().pictures && <Icon name="file-media" label="Takes pictures" />}
        {model().reasons && <Icon name="lightbulb" label="Reasons" />}
        <Show when={model().contextTokens}>
          {(size) => <span title="Its window, in tokens">{tokens.format(size())}</span>}
        </Show>
      </span>
    </>
  );
}

function ModelPicker(props: { onClose(): void }): JSX.Element {
  const providers = createProviderList();
  const [listings, setListings] = createStore<Record<string, Listing | undefined>>({});
  const [toggled, setToggled] = createStore<Record<string, boolean | undefined>>({});
  const [role, setRole] = createSignal<Role>('ai.model');
  const [query, setQuery] = createSignal('');
  const [pointed, point] = createSignal<string>();
  const [agents, setAgents] = createSignal<ListedAgent[]>([]);
  host.agents.list().then(setAgents, showUnlessDisconnected);
  const closed = new AbortController();
  onCleanup(() => closed.abort());
  let search!: HTMLInputElement;

  function list({ name, endpoint }: ProviderSummary): void {
    setListings(name, undefined);
    host.ai.models({ provider: name, endpoint }, { signal: closed.signal }).then(
      (models) => setListings(name, { models }),
      (error) => setListings(name, { error }),
    );
  }
  createEffect(on(providers, (all) => all?.forEach(list)));

  const current = createMemo(() => {
    const own = role() === 'ai.model' ? '' : settings[role()];
    const named = parseModelReference(own, providers()?.map(({ name }) => name) ?? []);
    return modelReference(named.provider ?? settings['ai.provider'], own ? named.model : (aiStatus()?.model ?? ''));
  });
  const rows = createMemo(() =>
    rowsOf({
      providers: providers() ?? [],
      listings,
      agents: role() === 'ai.model' ? agents() : [],
      toggled,
      favourites: settings['ai.favouriteModels'],
      current: current(),
      query: query(),
      choices: settings['ai.models'],
      withMedia: role() === 'ai.model',
    }),
  );
  const active = createMemo(() => {
    const inUse = query() === '' && rows().find((row) => row.type === 'model' && row.reference === current());
    const usual = inUse || rows().find(({ type }) => type === 'model' || (type === 'agent' && query() !== ''));
    return rows().find(({ key }) => key === pointed()) ?? usual ?? rows()[0];
  });
  const activeModel = (): ModelRow | undefined => [active()].find((row) => row?.type === 'model');
  const activeAgent = (): AgentRow | undefined => [active()].find((row) => row?.type === 'agent');
  const idOf = (row: Row | undefined): string | undefined => row && `model-row-${rows().indexOf(row)}`;
  createEffect(() => document.getElementById(idOf(active()) ?? '')?.scrollIntoView({ block: 'nearest' }));

  async function use({ provider, model, reference }: ModelRow): Promise<void> {
    if (!(await ensureAllowed('provider', provider.endpoint))) return;
    if (role() !== 'ai.model') return writeSetting(role(), reference);
    await host.ai.choose({ provider: provider.name, endpoint: provider.endpoint, model: model.id });
    props.onClose();
  }

  async function chatWith({ agent }: AgentRow): Promise<void> {
    props.onClose();
    await (await import('../../agents/choose.ts')).chooseAgent(agent.name);
  }

  async function activate(row: Row | undefined): Promise<void> {
    if (row?.type === 'model') await use(row);
    else if (row?.type === 'agent') await chatWith(row);
    else if (row?.type === 'group') setToggled(row.key, !row.open);
    else if (row) {
      const code = codeOf(row.error) ?? '';
      const { provider } = row;
      if (needsConsent(row.error)) await ensureAllowed('provider', provider.endpoint);
      else if (['no-key', 'bad-key', 'bad-address'].includes(code))
        await (provider.plugin ? askKey({ ...provider, provider: provider.name }) : editProvider(provider));
      list(row.provider);
    }
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
    const [row, model] = [active(), activeModel()];
    if (step && row) point(rows()[Math.max(0, Math.min(rows().length - 1, rows().indexOf(row) + step))]?.key);
    else if (event.key !== 'Enter' || event.isComposing) return;
    else if (event.shiftKey && model) void toggleFavourite(model.reference);
    else void attempt(() => activate(row));
    event.preventDefault();
  }

  function onClick(row: Row, event: MouseEvent): void {
    point(row.key);
    search.focus();
    // One click shows a model's options or what an agent is, and a second uses it.
    if ((row.type !== 'model' && row.type !== 'agent') || event.detail > 1) void attempt(() => activate(row));
  }

  return (
    <Dialog label="Choose Model" class="model-picker" onCancel={props.onClose}>
      <fieldset class="model-roles" aria-label="Model for">
        <For each={ROLES}>
          {([key, label]) => (
            <button
              type="button"
              aria-pressed={role() === key}
              onClick={() => {
                setRole(key);
                point(undefined);
                search.focus();
              }}
            >
              {label}
            </button>
          )}
        </For>
      </fieldset>
      <div class="model-columns">
        <div class="model-choice">
          <input
            ref={search}
            class="field"
            role="combobox"
            autofocus
            aria-label="Search models"
            aria-expanded="true"
            aria-controls="model-rows"
            aria-activedescendant={idOf(active())}
            placeholder="Search, or type a model's name"
            spellcheck={false}
            onKeyDown={onKeyDown}
            onInput={(event) => {
              setQuery(event.target.value);
              point(undefined);
            }}
          />
          <div id="model-rows" class="model-rows" role="listbox" aria-label="Models">
            <For each={rows()}>
              {(row) => (
                // biome-ignore lint/a11y/useKeyWithClickEvents: the search box takes the keys
                <div
                  id={idOf(row)}
                  class={`model-row ${row.type}`}
                  role="option"
                  tabIndex={-1}
                  aria-selected={row === active()}
                  onClick={(event) => onClick(row, event)}
                >
                  <Switch>
                    <Match when={row.type === 'model' && row}>
                      {(model) => <ModelLine row={model()} inUse={model().reference === current()} />}
                    </Match>
                    <Match when={row.type === 'agent' && row.agent}>
                      {(agent) => (
                        <>
                          <Icon name="hubot" />
                          <span class="label">{agent().title}</span>
                        </>
                      )}
                    </Match>
                    <Match when={row.type === 'group' && row}>
                      {(group) => (
                        <>
                          <Icon
                            name={group().open ? 'chevron-down' : 'chevron-right'}
                            label={group().open ? 'Open group' : 'Closed group'}
                          />
                          <span class="label">{group().label}</span>
                          <span class="description">{group().size ?? <Icon name="loading" label="Listing" />}</span>
                        </>
                      )}
                    </Match>
                    <Match when={row.type === 'problem' && row}>
                      {(problem) => (
                        <>
                          <Icon name="warning" class="tone-warning" />
                          <span>
                            {messageOf(problem().error)}{' '}
                            <span class="link">{needsConsent(problem().error) ? 'Review…' : 'Fix or try again'}</span>
                          </span>
                        </>
                      )}
                    </Match>
                  </Switch>
                </div>
              )}
            </For>
          </div>
        </div>
        <Show when={activeModel()}>{(row) => <ModelOptions row={row()} />}</Show>
        <Show when={activeAgent()}>
          {(row) => (
            <p class="model-options dialog-detail">
              {row().agent.title} is an external agent, with its own provider and data policy. Choosing it starts a new
              chat.
            </p>
          )}
        </Show>
      </div>
      <div class="dialog-buttons">
        <button
          type="button"
          class="link"
          onClick={() => {
            props.onClose();
            void runCommand('agents.choose');
          }}
        >
          External Agents…
        </button>
        <button
          type="button"
          class="link provider-test"
          onClick={() => {
            props.onClose();
            void runCommand('ai.providers');
          }}
        >
          Manage Providers…
        </button>
        <Show when={role() !== 'ai.model' && settings[role()]}>
          <button type="button" class="button" onClick={() => attempt(() => writeSetting(role(), undefined))}>
            Use the Chat's Model
          </button>
        </Show>
        <button type="button" class="button" onClick={props.onClose}>
          Close
        </button>
        <button
          type="button"
          class="button primary"
          disabled={!activeModel() && !activeAgent()}
          onClick={() => attempt(() => activate(active()))}
        >
          {activeAgent() ? 'Start Chat' : `Use for ${Object.fromEntries(ROLES)[role()]}`}
        </button>
      </div>
    </Dialog>
  );
}

export async function pickModel(): Promise<void> {
  await showDialog((close) => <ModelPicker onClose={close} />);
}
