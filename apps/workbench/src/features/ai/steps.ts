import { codeOf, MEDIA_NOUNS, type ModelSummary, messageOf } from '@codalus/protocol';
import { ask } from '../../core/dialogs.ts';
import { fuzzyFilter } from '../../core/fuzzy.ts';
import { host } from '../../core/host.ts';
import { notify, notifyWhenSlow } from '../../core/notifications.ts';
import { inputBox, openPick, type PickItem, quickPick } from '../../core/quick-pick.ts';
import { settings } from '../../core/session.ts';
import { ensureAllowed } from './consent.ts';

/** A choice in the making. Nothing is written to the settings until it has a model. */
export interface Draft {
  provider: string;
  label: string;
  endpoint: string;
}

const PATIENCE_MILLISECONDS = 1000;

/** A locked store keeps a call waiting while the system asks for its password, perhaps behind this window. */
function withStore<T>(call: Promise<T>): Promise<T> {
  const message = "Waiting for your system's credential store…";
  return call.finally(notifyWhenSlow(PATIENCE_MILLISECONDS, () => notify({ severity: 'progress', message })));
}

/** Returns the draft at the new address, or nothing if the user cancels. */
async function askAddress(draft: Draft, problem?: string): Promise<Draft | undefined> {
  const typed = await inputBox({
    title: `${draft.label} Address`,
    value: draft.endpoint,
    prompt: problem ?? 'Your questions and your key go only to this address.',
  });
  if (typed === undefined) return undefined;
  const next = { ...draft, endpoint: typed.trim() };
  try {
    // The host checks the address in every call that takes one. This one sends nothing.
    await withStore(host.ai.keyState(next));
    return next;
  } catch (error) {
    if (codeOf(error) !== 'bad-address') throw error;
    return askAddress(next, messageOf(error));
  }
}

type KeyOutcome = 'stored' | 'in-memory' | 'removed' | 'none';

/** Returns what became of the key, or nothing if the user cancels. */
export async function askKey(draft: Draft, problem?: string): Promise<KeyOutcome | undefined> {
  const { origin, kept, required } = await withStore(host.ai.keyState(draft));
  const hasKey = kept !== 'none';
  const ifEmpty = hasKey
    ? ' Leave the box empty to remove the key.'
    : required
      ? ''
      : ' Leave it empty if the server needs none.';
  const key = await inputBox({
    title: `${draft.label} Key`,
    password: true,
    placeholder: hasKey ? 'A new key, to replace the one you entered' : 'Paste your API key',
    prompt: problem ?? `The key goes to your system's credential store, and is sent only to ${origin}.${ifEmpty}`,
    validate: (text) => (required && !hasKey && !text.trim() ? `${origin} needs a key.` : undefined),
  });
  if (key === undefined) return undefined;
  try {
    const { warning } = await withStore(host.ai.setKey({ ...draft, key }));
    if (warning) notify({ severity: 'warning', message: warning });
    if (key.trim()) return warning ? 'in-memory' : 'stored';
    return hasKey && !warning ? 'removed' : 'none';
  } catch (error) {
    if (codeOf(error) !== 'bad-key') throw error;
    return askKey(draft, messageOf(error));
  }
}

interface ModelItem extends PickItem {
  model: string;
}

function modelItems(draft: Draft, models: ModelSummary[], query: string): ModelItem[] {
  const current = settings['ai.provider'] === draft.provider ? settings['ai.model'] : undefined;
  const listed = models.map(({ id, detail, forwarded, makes }) => ({
    model: id,
    label: id,
    description: makes ? `makes ${MEDIA_NOUNS[makes]}s` : detail,
    icon: forwarded ? 'cloud' : undefined,
    hint: id === current ? 'current' : undefined,
  }));
  const typed = query.trim();
  const unlisted = typed && !models.some(({ id }) => id === typed);
  return [
    ...fuzzyFilter(listed, query),
    ...(unlisted ? [{ model: typed, label: `Use "${typed}"`, icon: 'edit' }] : []),
  ];
}

/** The list opens at once and fills when the server answers. If the server doesn't, it closes and this throws. */
async function pickListedModel(draft: Draft): Promise<string | undefined> {
  const closed = new AbortController();
  const listing = host.ai.models(draft, { signal: closed.signal });
  const picked = quickPick<ModelItem>({
    title: `${draft.label} Model`,
    placeholder: 'Choose a model, or type its name',
    emptyText: 'The server lists no model that can chat. Add or load one there, or type its name.',
    items: async (query) => modelItems(draft, await listing, query),
  });
  const box = openPick();
  try {
    return (await Promise.race([picked, listing.then(() => picked)]))?.model;
  } finally {
    closed.abort();
    box?.finish();
  }
}

async function typeModel(draft: Draft): Promise<string | undefined> {
  const typed = await inputBox({
    title: `${draft.label} Model`,
    prompt: "The model's name, exactly as the server spells it.",
    validate: (text) => (text.trim() ? undefined : 'Type the name of a model.'),
  });
  return typed?.trim();
}

const ENTER_KEY = 'Enter Key…';
const CHANGE_ADDRESS = 'Change Address…';
const TYPE_MODEL = 'Type a Model Name…';
const TRY_AGAIN = 'Try Again';

async function recover(draft: Draft, error: unknown): Promise<boolean> {
  const code = codeOf(error);
  if (code === 'ai-off' || code === 'disconnected') throw error;
  const first = code === 'bad-key' || code === 'no-key' ? [ENTER_KEY] : code === 'bad-address' ? [] : [TRY_AGAIN];
  const choice = await ask({
    title: "Can't list the models",
    detail: messageOf(error),
    choices: [...first, ...(draft.endpoint.startsWith('plugin:') ? [] : [CHANGE_ADDRESS]), TYPE_MODEL],
  });
  if (choice === TYPE_MODEL) return save(draft, await typeModel(draft));
  if (choice === CHANGE_ADDRESS) return fromAddress(draft);
  if (choice === ENTER_KEY) return (await askKey(draft)) !== undefined && fromModel(draft);
  return choice === TRY_AGAIN && fromModel(draft);
}

async function save(draft: Draft, model: string | undefined): Promise<boolean> {
  if (model !== undefined) await host.ai.choose({ ...draft, model });
  return model !== undefined;
}

// Each of these runs the rest of the set-up from one step on, and says whether it reached the end.

export async function fromModel(draft: Draft): Promise<boolean> {
  if (!(await ensureAllowed('provider', draft.endpoint))) return false;
  return pickListedModel(draft).then(
    (model) => save(draft, model),
    (error) => recover(draft, error),
  );
}

export async function fromKey(draft: Draft): Promise<boolean> {
  if (!(await ensureAllowed('provider', draft.endpoint))) return false;
  const wanted = draft.provider !== 'ollama' && (await withStore(host.ai.keyState(draft))).kept === 'none';
  return (!wanted || (await askKey(draft)) !== undefined) && fromModel(draft);
}

export async function fromAddress(draft: Draft): Promise<boolean> {
  const next = await askAddress(draft);
  return next !== undefined && fromKey(next);
}
