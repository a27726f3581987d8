import type { Feature } from '../../core/feature.ts';
import { host } from '../../core/host.ts';
import { lazyCommands } from '../../core/lazy-commands.ts';
import { hasFolder } from '../../core/session.ts';
import { showOutput } from '../output/channel.ts';
import { BuildStatus } from './BuildStatus.tsx';
import { followBuilds, isBuilding } from './state.ts';

const command = lazyCommands(() => import('./actions.ts'), {
  prefix: 'build',
  menu: 'Build',
  category: 'Build',
  enabled: hasFolder,
});

export const buildFeature: Feature = {
  start: followBuilds,
  statusItems: [{ side: 'left', order: 40, component: BuildStatus }],
  commands: [
    command('all', 'Build', 110, ({ build }) => build(), { keys: ['Mod+Shift+B'], category: undefined }),
    command('project', 'Build Project…', 120, ({ buildProject }) => buildProject()),
    command('runScript', 'Run Script…', 210, ({ runScript }) => runScript()),
    command('runScriptInTerminal', 'Run Script in Terminal…', 220, ({ runScriptInTerminal }) => runScriptInTerminal()),
    command('cancel', 'Cancel Build', 310, () => host.solution.cancel(), { enabled: isBuilding }),
    command('showOutput', 'Show Build Output', 320, () => showOutput('Build')),
  ],
};
