import type { ConnectedAgent } from '@codalus/protocol';
import { host } from '../../core/host.ts';
import { notify } from '../../core/notifications.ts';
import { type PickItem, quickPick } from '../../core/quick-pick.ts';
import { writeSetting } from '../../core/session.ts';
import { openFile } from '../../editors/tabs.ts';
import { chooseAgent, chooseSandbox } from '../agents/choose.ts';
import { conversation } from '../chat/conversation.ts';
import { showConnect, showDisconnect } from './dialogs.tsx';

const KEY_PLACES: Record<ConnectedAgent['keys'][number]['kept'], string> = {
  store: 'in the credential store',
  memory: 'kept until Codalus closes',
  environment: 'from your environment',
  nowhere: 'missing',
};

const isChatting = (name: string): boolean => conversation()?.agent === name;

export async function connectTo(id: string): Promise<void> {
  await showConnect({ purpose: 'connect', agent: id }, { onChat: () => chooseAgent(id) });
}

/** For a question that the agent has refused. True once the user has signed in. */
export async function signInAgain(name: string): Promise<boolean> {
  const passed = await showConnect({ purpose: 'sign-in', agent: name }, { closesItself: true });
  if (passed?.warning) notify({ severity: 'warning', message: passed.warning });
  return passed !== undefined;
}

async function editEntry(name?: string): Promise<void> {
  const entries = (await host.settings.valuesIn({ target: 'user' }))['ai.agents'];
  // Gives the user a place to type. A file that is broken opens as it is.
  if (!entries) await writeSetting('ai.agents', {}).catch(() => {});
  const path = await host.settings.ensureFile({ target: 'user' });
  const lines = (await host.documents.readDisk({ path })).split('\n');
  const setting = lines.findIndex((line) => line.includes('"ai.agents"'));
  const entry = lines.findIndex((line, index) => index >= setting && line.includes(`${JSON.stringify(name)}:`));
  openFile(path, { line: Math.max(setting, entry, 0) + 1 });
}

export async function chooseAgentToConnect(): Promise<void> {
  const known = (await host.connect.catalogue()).map(
    ({ id, title, description, connected }): PickItem => ({
      label: title,
      description,
      hint: connected ? 'connected' : undefined,
      run: () => connectTo(id),
    }),
  );
  const other = {
    label: 'Another Agent…',
    description: 'Write its command into settings.json',
    run: () => editEntry(),
  };
  await quickPick({ title: 'Connect to an Agent', placeholder: 'Choose an agent', items: [...known, other] });
}

async function changeSignIn(purpose: 'sign-in' | 'key', name: string): Promise<void> {
  const passed = await showConnect({ purpose, agent: name });
  const chat = conversation();
  // Its process has the old sign-in. The next question starts it again.
  if (passed && chat?.agent === name) await host.agents.stop({ conversation: chat.id });
}

async function withdrawPermissions({ name, title }: ConnectedAgent): Promise<void> {
  await host.agents.withdrawPermissions({ name });
  notify({ severity: 'info', message: `Your consents and remembered rejections for ${title} are withdrawn.` });
}

function actionsFor(agent: ConnectedAgent): PickItem[] {
  const { name, update, takesKey, sandboxed, fault } = agent;
  const usable: (PickItem | false | undefined)[] = [
    update && { label: `Update to ${update.version}…`, icon: 'arrow-up', run: () => connectTo(update.id) },
    {
      label: 'Check Connection',
      description: 'Starts it in an empty folder, outside the sandbox',
      icon: 'pulse',
      run: () => showConnect({ purpose: 'check', agent: name }),
    },
    takesKey && { label: 'Change API Key…', icon: 'key', run: () => changeSignIn('key', name) },
    { label: 'Sign In Again…', icon: 'sign-in', run: () => changeSignIn('sign-in', name) },
    {
      label: sandboxed ? 'Run Outside the Sandbox…' : 'Run in the Sandbox',
      icon: 'shield',
      run: () => chooseSandbox(agent, !sandboxed),
    },
  ];
  return [
    ...(fault ? [] : usable.flatMap((item) => item || [])),
    {
      label: 'Withdraw Permissions',
      description: 'Forgets your consents, and what you chose to always reject',
      icon: 'discard',
      run: () => withdrawPermissions(agent),
    },
    { label: 'Edit in settings.json', description: fault, icon: 'json', run: () => editEntry(name) },
    { label: 'Disconnect…', icon: 'debug-disconnect', run: () => showDisconnect(agent, isChatting(name)) },
  ];
}

function summaryOf({ template, keys, sandboxed, fault }: ConnectedAgent): string {
  if (fault) return `Skipped: ${fault}`;
  const places = keys.map(({ variable, kept }) => `${variable} ${KEY_PLACES[kept]}`);
  return [template ?? 'written by hand', ...places, ...(sandboxed ? [] : ['outside the sandbox'])].join(' · ');
}

export async function manageAgents(): Promise<void> {
  const agents = (await host.connect.agents()).map(
    (agent): PickItem => ({
      label: agent.title,
      description: summaryOf(agent),
      icon: agent.fault ? 'warning' : 'hubot',
      hint: isChatting(agent.name) ? 'chatting' : undefined,
      run: () => quickPick({ title: agent.title, placeholder: agent.command, items: actionsFor(agent) }),
    }),
  );
  await quickPick({
    title: 'Manage Agents',
    placeholder: agents.length > 0 ? 'Choose an agent' : 'No agent is connected yet',
    items: [...agents, { label: 'Connect to an Agent…', icon: 'add', run: chooseAgentToConnect }],
  });
}
