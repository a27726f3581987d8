import {
  CodalusError,
  type ConversationState,
  type ConversationSummary,
  joinPath,
  REASONING_EFFORTS,
  titleOf,
} from '@codalus/protocol';
import { ask } from '../../core/dialogs.ts';
import { host } from '../../core/host.ts';
import { showView } from '../../core/layout.ts';
import { notify } from '../../core/notifications.ts';
import { pickPath } from '../../core/path-picker.ts';
import { inputBox, quickPick } from '../../core/quick-pick.ts';
import { session, writeSetting } from '../../core/session.ts';
import { openFile } from '../../editors/tabs.ts';
import { currentConversation } from '../chat/conversation.ts';
import { setContextShown, setListQuery } from './panels.ts';
import { exportName } from './wording.ts';

export { askAside } from './aside.ts';

type Named = Pick<ConversationSummary, 'id' | 'title'>;

async function begun(): Promise<ConversationState> {
  const state = await currentConversation();
  if (state.turns.length > 0) return state;
  throw new CodalusError('empty-conversation', 'This conversation is empty. Ask something first.');
}

async function shownOne(): Promise<Named> {
  const state = await begun();
  return { id: state.id, title: titleOf(state) };
}

/** Opens the list. */
export async function resume(query = ''): Promise<void> {
  showView('chat', { focus: false });
  setListQuery(query);
}

export function closeList(): void {
  setListQuery(undefined);
  showView('chat');
}

export async function openConversation(id: string): Promise<void> {
  await host.conversations.open({ id });
  closeList();
}

export async function continueLast(): Promise<void> {
  const [{ id }, all] = await Promise.all([currentConversation(), host.conversations.list({})]);
  const last = all.find((each) => each.id !== id);
  await (last ? openConversation(last.id) : resume());
}

export function setSaving(on: boolean): Promise<unknown> {
  return writeSetting('ai.chat.saveConversations', on);
}

export async function rename(given?: string, named?: Named): Promise<void> {
  const { id, title: value } = named ?? (await shownOne());
  const validate = (text: string): string | undefined => {
    if (text.trim() === '') return 'Type a name.';
    return text.trim().length > 200 ? 'A name has at most 200 characters.' : undefined;
  };
  const title = given?.trim() || (await inputBox({ title: 'Rename Conversation', value, validate }));
  if (title) await host.conversations.rename({ id, title });
}

/** Shows a copy that ends with that turn, or else with the last. */
export async function fork(turn?: number, named?: Named): Promise<void> {
  const { id, title } = named ?? (await shownOne());
  await host.conversations.fork({ id, turn });
  closeList();
  notify({ severity: 'info', message: `This is a fork of “${title}”, which stays as it was.` });
}

export async function exportConversation(named?: Named): Promise<void> {
  const { id, title } = named ?? (await shownOne());
  const to = await pickPath('save', joinPath(session.folder ?? session.home, exportName(title)));
  if (to === undefined) return;
  await host.conversations.export({ id, to });
  openFile(to);
}

export async function deleteConversation({ id, title, status }: ConversationSummary): Promise<void> {
  const detail = `${status === 'idle' ? '' : 'Its work is stopped. '}Changes to your files stay. This can't be undone.`;
  if (!(await ask({ title: `Delete “${title}”?`, detail, choices: ['Delete'], destructive: true }))) return;
  await host.conversations.delete({ id });
  (await import('./news.ts')).withdrawNews(id);
}

/** Has the model write a summary. `focus` says what that should keep. */
export async function compact(focus?: string): Promise<void> {
  await host.chat.compact({ conversation: (await begun()).id, by: 'model', focus: focus?.trim() || undefined });
}

export async function compactLocally(): Promise<void> {
  await host.chat.compact({ conversation: (await begun()).id, by: 'local' });
}

export async function showContext(): Promise<void> {
  showView('chat', { focus: false });
  setContextShown(true);
}

const EFFORTS = ['default', ...REASONING_EFFORTS] as const;

export async function chooseEffort(given?: string): Promise<void> {
  const { id: conversation, options } = await currentConversation();
  const items = EFFORTS.map((effort) => ({
    effort,
    label: effort.replace(/^./, (letter) => letter.toUpperCase()),
    description: effort === 'default' ? "The model's own" : undefined,
    hint: effort === (options.effort ?? 'default') ? 'current' : undefined,
  }));
  const chosen =
    items.find(({ effort }) => effort === given?.trim().toLowerCase()) ??
    (await quickPick({ title: 'Reasoning Effort', placeholder: 'How hard should the model think here?', items }));
  if (!chosen) return;
  await host.chat.configure({ conversation, effort: chosen.effort === 'default' ? null : chosen.effort });
}
