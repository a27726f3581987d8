import { codeOf } from '@codalus/protocol';
import { commandAction } from '../../core/commands.ts';
import { ask } from '../../core/dialogs.ts';
import { host } from '../../core/host.ts';
import { type NotificationAction, notify, showError } from '../../core/notifications.ts';
import { settings, writeSetting } from '../../core/session.ts';
import { fixesFor } from '../ai/fixes.ts';
import { followTerminals, runInTerminal, selectTerminal } from '../terminal/terminals.ts';

const INSTALL = 'npm install -g @anthropic-ai/claude-code';

async function install(): Promise<void> {
  const detail = `This runs in the Terminal: ${INSTALL}`;
  if (!(await ask({ title: 'Install Claude Code?', detail, choices: ['Install'] }))) return;
  const exit = await runInTerminal({ command: INSTALL, name: 'Install Claude Code' });
  if (exit?.code === 0) await launch(false);
}

function fixesOf(code: string | undefined): NotificationAction[] {
  const change = commandAction('Open Settings', 'settings.openUserFile');
  if (code === 'program-not-found') return [{ label: 'Install…', run: install }, change];
  if (code === 'bad-entry') return [change];
  if (code !== 'no-sandbox') return fixesFor(code);
  return [
    { label: 'Try Again', run: () => launch(false) },
    { label: 'Launch Outside the Sandbox…', run: launchOutside },
  ];
}

function offerServer(): void {
  const turnOn = async (): Promise<void> => {
    await writeSetting('ai.claudeCode.ideServer', true);
    notify({ severity: 'info', message: 'The IDE server is on. Type /ide in Claude Code to connect it.' });
  };
  notify({
    severity: 'info',
    message: 'With the IDE server on, Claude Code shows its changes here and sees your selection.',
    actions: [{ label: 'Turn On', run: turnOn }],
  });
}

export async function launch(outside: boolean): Promise<void> {
  try {
    await followTerminals();
    selectTerminal(await host.claude.launch({ outside }));
    if (!settings['ai.claudeCode.ideServer']) offerServer();
  } catch (error) {
    showError(error, fixesOf(codeOf(error)));
  }
}

export async function launchOutside(): Promise<void> {
  const agreed = await ask({
    title: 'Launch Claude Code outside the sandbox?',
    detail:
      'It can then read all your files and send them to its provider, never-sent files and credentials included, and change whatever you can.',
    choices: ['Launch Outside the Sandbox'],
    destructive: true,
  });
  if (agreed) await launch(true);
}
