import { codeOf, count, messageOf } from '@codalus/protocol';
import { createSignal } from 'solid-js';
import { commandAction } from '../../../core/commands.ts';
import { host } from '../../../core/host.ts';
import type { NotificationAction } from '../../../core/notifications.ts';
import { session, settings, trust } from '../../../core/session.ts';
import { fixesFor } from '../../ai/fixes.ts';
import { refreshAiStatus } from '../../ai/status.ts';

export const [doctorShown, setDoctorShown] = createSignal(false);

export interface Finding {
  state: 'good' | 'note' | 'bad';
  text: string;
  fixes?: NotificationAction[];
}

async function checkSwitch(): Promise<Finding> {
  const { state, reason = 'AI assistance is off.' } = await refreshAiStatus();
  return state === 'on' ? { state: 'good', text: 'On.' } : { state: 'bad', text: reason, fixes: fixesFor('ai-off') };
}

/** Asks the provider for its list of models, which shows that the address and the key work and costs nothing. */
async function checkModel(): Promise<Finding> {
  const { state, provider, model } = await refreshAiStatus();
  if (state !== 'on') return { state: 'note', text: 'Not checked while AI is off.' };
  const { name, label, endpoint } = (await host.ai.providers()).find((each) => each.name === provider?.name) ?? {};
  if (!name || endpoint === undefined)
    return { state: 'bad', text: 'No provider is chosen.', fixes: fixesFor('no-provider') };
  const models = await host.ai.models({ provider: name, endpoint });
  const answers = `${label} answers at ${endpoint}`;
  if (models.some(({ id }) => model === '' || id === model || id === `${model}:latest`))
    return { state: 'good', text: `${answers}, and has ${model || count(models.length, 'model')}.` };
  return { state: 'bad', text: `${answers}, but doesn't list ${model || 'any model'}.`, fixes: fixesFor('no-model') };
}

function checkFolder(): Finding {
  if (session.folder === undefined) return { state: 'note', text: 'None is open, so no files are sent.' };
  if (trust() === 'trusted') return { state: 'good', text: 'Trusted.' };
  const text = 'In restricted mode: none of its files are sent, and the agent has no tools.';
  return { state: 'bad', text, fixes: [commandAction('Trust This Folder', 'trust.grant')] };
}

async function checkSandbox(): Promise<Finding> {
  const status = await host.ai.sandbox();
  return status.works
    ? { state: 'good', text: 'It ran a command.' }
    : { state: 'bad', text: `${status.reason} ${status.fix}` };
}

async function checkMcp(): Promise<Finding> {
  const { servers, problems } = await host.mcp.status();
  const troubled = servers.filter(({ state }) => !['off', 'stopped', 'starting', 'ready'].includes(state));
  const lines = [
    ...troubled.map(({ name, state, problem }) => `${name}: ${problem ?? state.replaceAll('-', ' ')}`),
    ...problems.map(({ message }) => message),
  ];
  if (lines.length > 0)
    return { state: 'bad', text: lines.join('\n'), fixes: [commandAction('Show MCP Servers', 'mcp.servers')] };
  const running = servers.filter(({ state }) => state === 'ready').length;
  if (servers.length === 0) return { state: 'note', text: 'None is set up.' };
  return { state: 'good', text: `${servers.length} set up, ${running} running.` };
}

function checkHistory(): Finding {
  if (settings['ai.chat.saveConversations']) return { state: 'good', text: 'Conversations are saved.' };
  return { state: 'note', text: 'Conversations are not saved.' };
}

const CHECKS: Record<string, () => Finding | Promise<Finding>> = {
  'AI assistance': checkSwitch,
  Model: checkModel,
  Folder: checkFolder,
  Sandbox: checkSandbox,
  'MCP servers': checkMcp,
  History: checkHistory,
};

/** Starts all the checks. None rejects: a failure is a finding. */
export function startChecks(): { name: string; finding: Promise<Finding> }[] {
  return Object.entries(CHECKS).map(([name, check]) => ({
    name,
    finding: Promise.resolve()
      .then(check)
      .catch((error): Finding => ({ state: 'bad', text: messageOf(error), fixes: fixesFor(codeOf(error)) })),
  }));
}
