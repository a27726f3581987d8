import { codeOf, type GitOperation, type GitProgress, messageOf } from '@codalus/protocol';
import { createSignal } from 'solid-js';
import { commandAction } from '../../../core/commands.ts';
import { ask } from '../../../core/dialogs.ts';
import { host } from '../../../core/host.ts';
import { showView } from '../../../core/layout.ts';
import {
  type NotificationAction,
  notify,
  notifyWhenSlow,
  showError,
  showUnlessDisconnected,
} from '../../../core/notifications.ts';
import { inputBox, openPick } from '../../../core/quick-pick.ts';
import { showOutput } from '../../output/channel.ts';
import { setRunning } from '../running.ts';

type Prompt = Extract<GitProgress, { type: 'prompt' }>;

/** What to offer for a failure, by its code. A function handles the failure in place of a notification. */
type Fixes = Record<string, NotificationAction[] | (() => Promise<boolean>)>;

/** What ends sooner needs no notification. */
const QUIET_MILLISECONDS = 500;

const COMMON_FIXES: Record<string, NotificationAction[]> = {
  'local-changes': [commandAction('Stash Changes…', 'git.stash')],
  'no-upstream': [commandAction('Publish Branch…', 'git.publish')],
  'no-remote': [commandAction('Add Remote…', 'git.addRemote')],
  detached: [commandAction('Create Branch…', 'git.createBranch')],
};

/** Returns what takes the prompt off the screen. */
function showPrompt({ id, text, kind }: Prompt): () => void {
  const reply = (answer: string | undefined): void =>
    void host.git.answer({ id, text: answer ?? null }).catch(showUnlessDisconnected);
  if (kind === 'notice') return notify({ severity: 'progress', message: text });
  if (kind === 'confirm') {
    void ask({ title: 'SSH asks', detail: text, choices: ['Yes'], destructive: true }).then((yes) =>
      reply(yes && 'yes'),
    );
    return () => {};
  }
  const prompt = 'Git asks for this. Codalus passes it on, and does not keep it.';
  void inputBox({ title: text.replace(/:$/, ''), prompt, password: kind === 'secret' }).then(reply);
  const box = openPick();
  return () => box?.finish();
}

async function withProgress(title: string, operation: GitOperation): Promise<void> {
  const controller = new AbortController();
  const entry = { title, cancel: () => controller.abort() };
  const [step, setStep] = createSignal('');
  const shown = new Map<string, () => void>();
  const end = notifyWhenSlow(QUIET_MILLISECONDS, () =>
    notify({
      severity: 'progress',
      get message() {
        return `${title}… ${step()}`;
      },
      actions: [{ label: 'Cancel', run: entry.cancel }],
    }),
  );

  function onProgress(progress: GitProgress): void {
    if (progress.type === 'step') setStep(progress.text);
    else if (progress.type === 'prompt') shown.set(progress.id, showPrompt(progress));
    else shown.get(progress.id)?.();
  }

  setRunning((all) => [...all, entry]);
  try {
    await host.git.perform(operation, { signal: controller.signal, onProgress });
  } finally {
    end();
    for (const hide of shown.values()) hide();
    setRunning((all) => all.filter((other) => other !== entry));
  }
}

async function askIdentity(): Promise<boolean> {
  const validate = (text: string): string | undefined => (text.trim() ? undefined : 'Git needs this to commit.');
  const prompt = 'Git records this in each commit. It is stored in your git configuration, for all repositories.';
  const name = await inputBox({ title: 'Your Name', prompt, validate });
  const email = name && (await inputBox({ title: 'Your Email Address', prompt, validate }));
  return name && email ? perform('Storing your name', { type: 'setIdentity', name, email }) : false;
}

/** Runs an operation with progress, Cancel and its prompts, and says whether it worked. If not, the user has been told. */
export async function perform(title: string, operation: GitOperation, fixes: Fixes = {}): Promise<boolean> {
  try {
    await withProgress(title, operation);
    return true;
  } catch (error) {
    const code = codeOf(error) ?? '';
    const again = (): Promise<boolean> => perform(title, operation, fixes);
    const retry = ['authentication', 'unreachable', 'locked'].includes(code) && [{ label: 'Try Again', run: again }];
    const fix = fixes[code] ?? COMMON_FIXES[code] ?? (retry || []);
    if (typeof fix === 'function') return fix();
    if (code === 'no-identity') return (await askIdentity()) && again();
    if (code === 'conflicts') {
      showView('git', { focus: false });
      notify({ severity: 'warning', message: messageOf(error) });
    } else if (code === 'git-failed' && operation.type === 'commit') {
      // Most likely a hook has refused, and its whole report is what the user needs next.
      showOutput('Git', { focus: false });
      showError(error);
    } else showError(error, [...fix, commandAction('Show Output', 'git.showOutput')]);
    return false;
  }
}
