import {
  type ListedAgent,
  MEDIA_NOUNS,
  type ModelChoices,
  type ModelSummary,
  mediaKindOf,
  modelReference,
  type ProviderSummary,
} from '@codalus/protocol';
import { wordFilter } from '../../../core/fuzzy.ts';

/** What a provider answered when asked for its models. Neither is set while it is being asked. */
export interface Listing {
  models?: ModelSummary[];
  error?: unknown;
}

export interface ModelRow {
  type: 'model';
  key: string;
  provider: ProviderSummary;
  model: ModelSummary;
  reference: string;
  /** The provider doesn't list it: the user has typed its name. */
  typed?: boolean;
  favourite?: boolean;
}

export interface AgentRow {
  type: 'agent';
  key: string;
  agent: ListedAgent;
}

export type Row =
  | ModelRow
  | AgentRow
  | { type: 'group'; key: string; label: string; open: boolean; size?: number }
  | { type: 'problem'; key: string; provider: ProviderSummary; error: unknown };

interface PickerState {
  providers: readonly ProviderSummary[];
  listings: Readonly<Record<string, Listing | undefined>>;
  agents: readonly ListedAgent[];
  favourites: readonly string[];
  /** The model in use, as a reference. */
  current: string;
  query: string;
  choices: Readonly<Record<string, ModelChoices>>;
  /** Only the chat can use an image or video model. */
  withMedia: boolean;
  /** The groups that the user has opened or closed. */
  toggled: Readonly<Record<string, boolean | undefined>>;
}

/** No provider has this name, as it holds a colon. */
const FAVOURITES = ':favourites';
const AGENTS = ':agents';

/** With favourites, the other groups start closed, except that of the model in use. A search opens them all. */
export function rowsOf(state: PickerState): Row[] {
  const { providers, listings, favourites, current, query, toggled, choices, withMedia } = state;
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const holdsWords = wordFilter(query) ?? (() => true);
  const matches = ({ provider, model: { id, detail, makes } }: ModelRow): boolean => {
    const text = [provider.label, id, detail, makes, makes && MEDIA_NOUNS[makes]].join(' ');
    return (withMedia || !makes) && holdsWords(text);
  };

  function rowOf(provider: ProviderSummary, model: ModelSummary): ModelRow {
    const reference = modelReference(provider.name, model.id);
    const makes = mediaKindOf(provider.api, model.id, choices[reference]);
    return { type: 'model', key: reference, reference, provider, model: { ...model, makes } };
  }

  function modelsOf(provider: ProviderSummary): ModelRow[] {
    const prefix = modelReference(provider.name, '');
    const listed = listings[provider.name]?.models ?? [];
    const named = [...new Set([current, ...favourites])].flatMap(
      (each) => (each.startsWith(prefix) && each.slice(prefix.length)) || [],
    );
    const unlisted = named.filter((id) => !listed.some((model) => model.id === id)).map((id) => ({ id }));
    return [...unlisted, ...listed].map((model) => rowOf(provider, model));
  }

  function group(key: string, label: string, byDefault: boolean, size: number | undefined, rows: Row[]): Row[] {
    const open = words.length > 0 || (toggled[key] ?? byDefault);
    return rows.length === 0 && words.length > 0
      ? []
      : [{ type: 'group', key, label, open, size }, ...(open ? rows : [])];
  }

  const all = providers.map(modelsOf);
  const liked = all.flat().filter(({ reference }) => favourites.includes(reference));
  const shownLiked = liked.filter(matches).map((row) => ({ ...row, key: `${FAVOURITES} ${row.key}`, favourite: true }));
  const groups = providers.flatMap((provider, index) => {
    const { models, error } = listings[provider.name] ?? {};
    const own = (all[index] ?? []).filter(matches);
    const problem: Row[] =
      error && words.length === 0 ? [{ type: 'problem', key: `:problem ${provider.name}`, provider, error }] : [];
    const byDefault = liked.length === 0 || current.startsWith(modelReference(provider.name, ''));
    return group(provider.name, provider.label, byDefault, models || error ? own.length : undefined, [
      ...own,
      ...problem,
    ]);
  });
  const agents = state.agents
    .filter(({ name, title, fault }) => !fault && holdsWords(`Agents ${name} ${title}`))
    .map((agent): Row => ({ type: 'agent', key: `${AGENTS} ${agent.name}`, agent }));
  const id = query.trim();
  const typed = providers
    .filter((_, index) => words.length === 1 && !all[index]?.some(({ model }) => model.id === id))
    .map((provider): Row => ({ ...rowOf(provider, { id }), key: `:typed ${provider.name}`, typed: true }));
  return [
    ...(liked.length > 0 ? group(FAVOURITES, 'Favourites', true, shownLiked.length, shownLiked) : []),
    ...groups,
    ...(agents.length > 0 ? group(AGENTS, 'Agents', true, agents.length, agents) : []),
    ...typed,
  ];
}
