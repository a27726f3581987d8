import { count, type LocalServer, type ProviderSummary } from '@codalus/protocol';
import { runCommand } from '../../core/commands.ts';
import { host } from '../../core/host.ts';
import { notify } from '../../core/notifications.ts';
import { type PickItem, quickPick } from '../../core/quick-pick.ts';
import { settings } from '../../core/session.ts';
import { ensurePluginAllowed } from './consent.ts';
import { editProvider } from './ProviderDialog.tsx';
import { pickModel } from './picker/ModelPicker.tsx';
import { askKey, type Draft, fromAddress, fromKey, fromModel } from './steps.ts';
import { ensureOn, turnOn } from './switches.ts';

interface ProviderItem extends PickItem {
  proceed(): Promise<boolean>;
}

function draftOf({ name, label, endpoint }: ProviderSummary): Draft {
  return { provider: name, label, endpoint };
}

function chosenAmong(providers: ProviderSummary[]): ProviderSummary | undefined {
  return providers.find(({ name }) => name === settings['ai.provider']);
}

function serverItem({ models, ...draft }: LocalServer): ProviderItem {
  return {
    label: draft.label,
    description: `${new URL(draft.endpoint).host}, ${count(models.length, 'model')}`,
    icon: 'vm-running',
    hint: 'running on this machine',
    proceed: () => fromModel(draft),
  };
}

function providerItem(provider: ProviderSummary, servers: LocalServer[]): ProviderItem {
  const isListed = provider.name === 'ollama' && servers.some((server) => server.provider === 'ollama');
  // The other providers' own address suits most people.
  const asksAddress = isListed || provider.name === 'openai';
  const isSetUp = provider.plugin ? provider.keyless : !provider.endpointSetting;
  return {
    label: provider.label,
    description: isListed ? 'At another address' : provider.description,
    icon: provider.plugin ? 'extensions' : provider.name === 'ollama' ? 'vm' : 'cloud',
    proceed: () => (isSetUp ? fromModel : asksAddress ? fromAddress : fromKey)(draftOf(provider)),
  };
}

async function addProvider(): Promise<boolean> {
  const saved = await editProvider();
  const added = (await host.ai.providers()).find(({ name }) => name === saved);
  return added !== undefined && fromModel(draftOf(added));
}

async function providerItems(): Promise<ProviderItem[]> {
  const [servers, providers] = await Promise.all([host.ai.localServers(), host.ai.providers()]);
  const chosen = chosenAmong(providers);
  const changeModel = chosen && {
    label: 'Change Model…',
    description: settings['ai.model'],
    icon: 'sparkle',
    proceed: () => pickModel().then(() => true),
  };
  return [
    ...servers.map(serverItem),
    ...(changeModel ? [changeModel] : []),
    ...providers.map((provider) => providerItem(provider, servers)),
    {
      label: 'Another Provider…',
      description: 'Gemini, OpenRouter, xAI, Groq, DeepSeek, Azure OpenAI, or any address',
      icon: 'add',
      proceed: addProvider,
    },
  ];
}

export async function chooseProvider(): Promise<boolean> {
  if (!(await ensureOn())) return false;
  const picked = await quickPick({
    title: 'Choose AI Provider',
    placeholder: 'Where should your questions go?',
    items: providerItems(),
  });
  return picked?.proceed() ?? false;
}

export async function turnOnAndSetUp(): Promise<void> {
  const { state, provider } = await turnOn();
  if (state === 'on' && (provider || (await chooseProvider()))) await runCommand('chat.open');
}

/** Runs a step for the chosen provider. With none chosen, the whole set-up runs instead. */
async function withChosen(step: (draft: Draft) => Promise<unknown>): Promise<void> {
  const chosen = chosenAmong(await host.ai.providers());
  await (chosen ? step(draftOf(chosen)) : chooseProvider());
}

export async function chooseModel(): Promise<void> {
  const hasAny = (await host.ai.providers()).some(({ inUse }) => inUse);
  if (!hasAny) await chooseProvider();
  else if (await ensureOn()) await pickModel();
}

export async function allowChosenPlugin(): Promise<void> {
  const plugin = chosenAmong(await host.ai.providers())?.plugin;
  const isWaiting = plugin && !settings['ai.plugins.agreed'].includes(plugin);
  await (isWaiting ? ensurePluginAllowed(plugin) : runCommand('plugins.show'));
}

export function changeAddress(): Promise<void> {
  return withChosen(async (draft) => {
    if (draft.endpoint.startsWith('plugin:'))
      throw new Error(`${draft.label} comes from a plugin, and has no address.`);
    return (await ensureOn()) && fromAddress(draft);
  });
}

export function configureProvider(): Promise<void> {
  return withChosen(async (draft) => {
    const outcome = await askKey(draft);
    if (outcome === 'stored' || outcome === 'removed') {
      notify({ severity: 'info', message: `The key for ${draft.label} is ${outcome}.` });
    }
  });
}
