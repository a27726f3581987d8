import type { Command } from '../../core/commands.ts';
import type { Feature } from '../../core/feature.ts';
import { host } from '../../core/host.ts';
import { hasFolder } from '../../core/session.ts';
import { openTab } from '../../editors/tabs.ts';
import { showOutput } from '../output/channel.ts';
import { StatusItem } from './StatusItem.tsx';
import { aiStatus, followAiStatus, isAiOn } from './status.ts';

const setup = (): Promise<typeof import('./setup.ts')> => import('./setup.ts');
const switches = (): Promise<typeof import('./switches.ts')> => import('./switches.ts');

const inMenu = (order: number): Command['menus'] => [{ menu: 'Tools/AI', order }];
const hasProvider = (): boolean => aiStatus()?.provider !== undefined;

const commands: Command[] = [
  {
    id: 'ai.turnOn',
    title: 'Turn On AI Assistance',
    menus: inMenu(100),
    when: () => !isAiOn(),
    run: async () => (await setup()).turnOnAndSetUp(),
  },
  {
    id: 'ai.chooseProvider',
    title: 'Choose AI Provider…',
    menus: inMenu(110),
    run: async () => (await setup()).chooseProvider(),
  },
  {
    id: 'ai.configureProvider',
    title: 'Configure AI Provider…',
    menus: inMenu(120),
    run: async () => (await setup()).configureProvider(),
  },
  {
    id: 'ai.chooseModel',
    title: 'Choose Model…',
    menus: inMenu(105),
    run: async () => (await setup()).chooseModel(),
  },
  {
    id: 'ai.providers',
    title: 'AI Providers…',
    menus: inMenu(115),
    run: () => openTab({ kind: 'ai-providers', title: 'AI Providers' }),
  },
  {
    id: 'ai.changeAddress',
    title: 'Change Provider Address…',
    when: hasProvider,
    run: async () => (await setup()).changeAddress(),
  },
  {
    id: 'ai.showRequestLog',
    title: 'Show AI Request Log',
    menus: inMenu(820),
    run: () => showOutput('AI'),
  },
  {
    id: 'ai.toggleForWorkspace',
    title: 'Turn AI Off or On for This Workspace',
    menus: inMenu(900),
    enabled: hasFolder,
    run: async () => (await switches()).toggleForWorkspace(),
  },
  {
    id: 'ai.turnOff',
    title: 'Turn Off AI Assistance',
    menus: inMenu(910),
    when: isAiOn,
    run: async () => (await switches()).turnOff(),
  },
];

export const aiFeature: Feature = {
  start() {
    followAiStatus();
    host.ai.on('hostRefused', async (refused) => (await import('./consent.ts')).offerConsent(refused));
  },
  tabKinds: [
    { kind: 'ai-providers', icon: 'cloud', load: async () => (await import('./ProvidersPage.tsx')).ProvidersPage },
  ],
  statusItems: [{ side: 'right', order: 900, component: StatusItem }],
  commands: commands.map((command) => ({ ...command, category: 'AI' })),
};
