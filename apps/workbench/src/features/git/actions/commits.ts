import { count, figure, type GitCommit } from '@codalus/protocol';
import { ask } from '../../../core/dialogs.ts';
import { host } from '../../../core/host.ts';
import { showView } from '../../../core/layout.ts';
import { notify } from '../../../core/notifications.ts';
import { commitMessage } from '../commit-message.ts';
import { amending, draft, setAmending, setDraft } from '../draft.ts';
import { changeCount, changeIn, refresh, status } from '../state.ts';
import { perform } from './perform.ts';
import { offerToSave, unsavedAmong } from './unsaved.ts';

/** The last commit's message, as it was put into the box for amending. */
let borrowedMessage = '';
let committing = false;

const messageOf = ({ subject, body }: GitCommit): string => (body ? `${subject}\n\n${body}` : subject);

async function lastCommit(): Promise<GitCommit | undefined> {
  return (await host.git.log({ limit: 1 }))[0];
}

export async function beginAmending(): Promise<void> {
  setAmending(true);
  showView('git');
  const last = await lastCommit();
  if (last && amending() && draft().trim() === '') borrowedMessage = setDraft(messageOf(last));
}

export function stopAmending(): void {
  setAmending(false);
  if (draft() === borrowedMessage) setDraft('');
}

export function writeMessage(): Promise<void> {
  showView('git');
  return commitMessage.toggle();
}

function explain(message: string): false {
  showView('git');
  notify({ severity: 'info', message });
  return false;
}

async function confirmRewrite(verb: string): Promise<boolean> {
  const upstream = status()?.upstream;
  if (upstream?.ahead !== 0) return true;
  const choice = await ask({
    title: `${verb} a commit that is pushed?`,
    detail: `It is on ${upstream.name} already. Replacing it there takes a force push, which disturbs anyone who has it.`,
    choices: [verb],
    destructive: true,
  });
  return choice !== undefined;
}

/** A staged file that is saved now is staged again, unless only a part of it was staged. */
async function saveBeforeCommit(): Promise<boolean> {
  const whole = unsavedAmong().flatMap(({ path }) =>
    changeIn('staged', path) && !changeIn('changes', path) ? path : [],
  );
  if (!(await offerToSave('Commit'))) return false;
  const paths = whole.filter((path) => changeIn('changes', path));
  if (paths.length > 0) await host.git.stage({ paths });
  return true;
}

async function offerToStage(): Promise<boolean> {
  if (status()?.counts.staged || status()?.interrupted === 'merge' || amending()) return true;
  if (changeCount() === 0) return explain('There are no changes to commit.');
  const untracked = status()?.counts.untracked;
  const choice = await ask({
    title: 'Nothing is staged',
    detail: `Commit the changes to ${count(changeCount(), 'file')}${untracked ? `, ${figure(untracked)} untracked` : ''}?`,
    choices: ['Stage All and Commit'],
  });
  if (choice) await host.git.stage({});
  return choice !== undefined;
}

async function mayCommit(): Promise<boolean> {
  await refresh();
  if (status()?.counts.conflicts) return explain('Resolve the files under Conflicts first, and mark each as resolved.');
  if (draft().trim() === '' && !amending()) return explain('Write a commit message first.');
  return (!amending() || (await confirmRewrite('Amend'))) && (await saveBeforeCommit()) && offerToStage();
}

/** The message stays in the box unless the commit is made. */
export async function commit(): Promise<void> {
  if (committing) return;
  committing = true;
  try {
    if (!(await mayCommit())) return;
    const [typed, amend] = [draft(), amending()];
    // An untouched message is left to git, which keeps its line breaks exactly.
    const message = amend && typed === borrowedMessage ? '' : typed;
    if (!(await perform('Committing', { type: 'commit', message, amend }))) return;
    if (draft() === typed) setDraft('');
    setAmending(false);
    borrowedMessage = '';
  } finally {
    committing = false;
  }
}

export async function undoCommit(): Promise<void> {
  const last = await lastCommit();
  const choice =
    last &&
    (await ask({
      title: `Undo “${last.subject}”?`,
      detail: 'Its changes stay, staged, and its message goes back into the box.',
      choices: ['Undo Commit'],
    }));
  if (!last || !choice || !(await confirmRewrite('Undo'))) return;
  if (await perform('Undoing', { type: 'undoCommit', hash: last.hash })) setDraft((text) => text || messageOf(last));
}

/** A merge ends in a commit, with the message that is in the box. */
export async function resume(): Promise<void> {
  if (status()?.interrupted === 'merge' && draft().trim() !== '') await commit();
  else if (await offerToSave('Continue')) await perform('Continuing', { type: 'continue' });
}

export async function abort(): Promise<void> {
  const choice = await ask({
    title: `Abort the ${status()?.interrupted}?`,
    detail: 'The files go back to how they were before it began, and what you have resolved is lost.',
    choices: ['Abort'],
    destructive: true,
  });
  if (choice) await perform('Aborting', { type: 'abort' });
}
