import type { Command } from '../../core/commands.ts';
import type { Feature } from '../../core/feature.ts';
import { whileNeeded } from '../../core/when-loaded.ts';
import { activeReplica, activeSelection } from '../../editors/active.ts';
import { isAiOn } from '../ai/status.ts';
import { messages } from '../error-list/messages.ts';

const actions = (): Promise<typeof import('./editor-actions.ts')> => import('./editor-actions.ts');

function problemAtCaret(): { path: string; line: number } | undefined {
  const [path = '', line = 0] = [activeReplica()?.path, activeSelection()?.positionLineNumber];
  const found = messages()
    .get(path)
    ?.some(({ severity, line: first = 1, endLine = first }) => severity !== 'hint' && first <= line && line <= endLine);
  return found ? { path, line } : undefined;
}

const inEditor = (order: number): Pick<Command, 'category' | 'when' | 'menus'> => ({
  category: 'AI',
  when: isAiOn,
  menus: [{ menu: 'editor/AI', order }],
});

export const aiActionsFeature: Feature = {
  commands: [
    {
      ...inEditor(430),
      id: 'ai.fix',
      title: 'Fix with AI',
      enabled: () => problemAtCaret() !== undefined,
      async run() {
        const problem = problemAtCaret();
        if (problem) await (await actions()).fix(problem);
      },
    },
    {
      ...inEditor(440),
      id: 'ai.generateTests',
      title: 'Generate Tests with AI',
      enabled: () => activeReplica() !== undefined,
      run: async () => (await actions()).generateTests(),
    },
  ],
  start() {
    whileNeeded(
      () => isAiOn() && messages().size > 0,
      actions,
      ({ offerOnLightbulb }) => offerOnLightbulb(),
    );
  },
};
