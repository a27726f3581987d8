import type { Command } from '../../core/commands.ts';
import type { Feature } from '../../core/feature.ts';
import { host, onReconnect } from '../../core/host.ts';
import { showUnlessDisconnected } from '../../core/notifications.ts';
import { settings } from '../../core/session.ts';
import { whileNeeded } from '../../core/when-loaded.ts';
import { followTyping } from '../approvals/typing.ts';
import { ShowingStatus } from './ShowingStatus.tsx';
import { adopt, isShowing } from './state.ts';

const moving = (): Promise<typeof import('./moving.ts')> => import('./moving.ts');

function command(id: string, title: string, run: Command['run'], keys?: string[]): Command {
  return { id: `showing.${id}`, category: 'AI', title, keys, when: isShowing, run };
}

export const showingFeature: Feature = {
  commands: [
    command('next', 'Go to Next Annotation', async () => (await moving()).step(1), ['Mod+Alt+.']),
    command('previous', 'Go to Previous Annotation', async () => (await moving()).step(-1), ['Mod+Alt+,']),
    command('resume', 'Go to Annotation', async () => (await moving()).resume()),
    command('clear', 'Clear Annotations', () => host.showing.clear()),
  ],
  statusItems: [{ side: 'left', order: 800, component: ShowingStatus }],
  start() {
    const typing = followTyping();
    const catchUp = (): void =>
      void (settings['ai.enabled'] && host.showing.current().then(adopt, showUnlessDisconnected));
    host.showing.on('changed', adopt);
    // A file that opened under the user's hands would get the rest of what they type.
    host.showing.on('reveal', ({ path, line }) => {
      Promise.all([moving(), typing.paused()])
        .then(([{ reveal }]) => reveal(path, line))
        .catch(showUnlessDisconnected);
    });
    onReconnect(catchUp);
    catchUp();
    whileNeeded(
      isShowing,
      () => import('./following.ts'),
      ({ follow }) => follow(),
    );
  },
  attachEditor: (editor) =>
    whileNeeded(
      isShowing,
      () => import('./drawing.tsx'),
      ({ draw }) => draw(editor),
    ),
};
