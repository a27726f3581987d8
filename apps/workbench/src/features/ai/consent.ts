import type { RefusedHost } from '@codalus/protocol';
import { ask } from '../../core/dialogs.ts';
import { host } from '../../core/host.ts';
import { notify } from '../../core/notifications.ts';
import { settings, writeSetting } from '../../core/session.ts';

const QUESTIONS =
  'your questions, the code and pictures that go with them, what the agent reads, and the text around your caret if suggestions are on';

const WHAT_GOES: Record<RefusedHost['purpose'], string> = {
  provider: `${QUESTIONS}. Secrets are redacted first, and never-sent files stay here. The provider may store all of it, or train on it, under its own terms.`,
  mcp: 'the arguments of each tool call that you allow, and the headers and sign-in that you set up for this server.',
  download: 'a request for a file, and nothing of your folder.',
};

const storeAllowed = (value: string[]): Promise<void> => writeSetting('network.allowedHosts', value);

/** What a plugin does with a question is out of Codalus's sight, so it needs the same consent as a host. */
export async function ensurePluginAllowed(name: string): Promise<boolean> {
  if (settings['ai.plugins.agreed'].includes(name)) return true;
  const agreed = await ask({
    title: `Send data to the plugin ${name}?`,
    detail: `Codalus gives it ${QUESTIONS}, with secrets redacted. The plugin makes its own connections, so it can send this anywhere, and it can read your files by itself.\n\nYou can withdraw this in Tools > AI > MCP and Plugins > Show Plugins.`,
    choices: ['Agree and Allow'],
    destructive: true,
  });
  if (agreed) await writeSetting('ai.plugins.agreed', [...settings['ai.plugins.agreed'], name]);
  return agreed !== undefined;
}

/** Asks before anything goes to the address's host, and says whether it may. Without an address: the last one refused. */
export async function ensureAllowed(purpose: RefusedHost['purpose'], address?: string): Promise<boolean> {
  if (purpose === 'provider' && address?.startsWith('plugin:'))
    return ensurePluginAllowed(address.slice('plugin:'.length));
  const name = await host.ai.hostToAllow({ address });
  if (name === null) return true;
  const plain = address?.startsWith('http:')
    ? "\n\nThis address isn't encrypted, so others on the network can read all of it."
    : '';
  const agreed = await ask({
    title: `Send data to ${name}?`,
    detail: `This leaves your computer: ${WHAT_GOES[purpose]}${plain}\n\nYou can withdraw this in Tools > AI > AI Providers.`,
    choices: ['Agree and Allow'],
    destructive: true,
  });
  if (agreed) await storeAllowed([...settings['network.allowedHosts'], name]);
  return agreed !== undefined;
}

export function withdraw(name: string): Promise<void> {
  return storeAllowed(settings['network.allowedHosts'].filter((other) => other !== name));
}

/** A provider's refusal shows where its answer would have been. Others have no such place. */
export function offerConsent({ host: name, purpose }: RefusedHost): void {
  if (purpose === 'provider') return;
  const review = { label: 'Review…', run: () => ensureAllowed(purpose, `https://${name}`) };
  notify({
    severity: 'warning',
    message: `Codalus did not connect to ${name}: you have not agreed to it.`,
    actions: [review],
  });
}
