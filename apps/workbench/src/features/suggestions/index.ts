import type { Command } from '../../core/commands.ts';
import type { Feature } from '../../core/feature.ts';
import { settings, writeSetting } from '../../core/session.ts';
import { whileNeeded } from '../../core/when-loaded.ts';
import { activeEditor } from '../../editors/active.ts';
import { isAiOn } from '../ai/status.ts';
import { type Offers, offersIn } from './offers.ts';

const inActiveEditor = (): Offers => offersIn(activeEditor());
const isTyping = (): boolean => activeEditor()?.hasTextFocus() ?? false;

function onOffer(id: string, title: string, keys: string, action: () => (() => void) | undefined): Command {
  return {
    id,
    title,
    keys: [keys],
    keysWhen: isTyping,
    when: isAiOn,
    enabled: () => !!action(),
    run: () => action()?.(),
  };
}

function toggle(key: 'ai.completions.enabled' | 'ai.nextEdit.enabled', label: string, order: number): Command {
  return {
    id: key.replace('enabled', 'toggle'),
    title: `Toggle ${label}`,
    menus: [{ menu: 'Tools/AI/Suggestions', order, label }],
    when: isAiOn,
    checked: () => settings[key],
    run: () => writeSetting(key, !settings[key]),
  };
}

const shown = (): ReturnType<NonNullable<Offers['inline']>> =>
  inActiveEditor().inline?.() ?? inActiveEditor().nextEdit?.();

const commands: Command[] = [
  toggle('ai.completions.enabled', 'Inline Suggestions', 330),
  toggle('ai.nextEdit.enabled', 'Next Edit Suggestions', 340),
  onOffer('suggestions.accept', 'Accept Suggestion', 'Tab', () => shown()?.accept),
  {
    ...onOffer('suggestions.acceptWord', 'Accept Next Word of Suggestion', 'Ctrl+Right', () => shown()?.acceptWord),
    macKeys: ['Alt+Right'],
  },
  onOffer('suggestions.dismiss', 'Dismiss Suggestion', 'Escape', () => shown()?.dismiss),
  onOffer('suggestions.ask', 'Suggest Now', 'Alt+\\', () => inActiveEditor().ask),
];

export const suggestionsFeature: Feature = {
  commands: commands.map((command) => ({ ...command, category: 'AI' })),
  attachEditor(editor) {
    whileNeeded(
      () => isAiOn() && settings['ai.completions.enabled'],
      () => import('./inline.ts'),
      ({ suggestInline }) => suggestInline(editor),
    );
    whileNeeded(
      () => isAiOn() && settings['ai.nextEdit.enabled'],
      () => import('./next-edit.ts'),
      ({ predictEdits }) => predictEdits(editor),
    );
  },
};
