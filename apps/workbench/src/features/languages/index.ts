import type { ServerStatus } from '@codalus/protocol';
import { createEffect, createMemo, mapArray, untrack } from 'solid-js';
import { attempt } from '../../core/commands.ts';
import type { Feature } from '../../core/feature.ts';
import { showUnlessDisconnected } from '../../core/notifications.ts';
import { everTrue, whileNeeded } from '../../core/when-loaded.ts';
import { prepareSave } from './before-save.ts';
import { commands } from './commands.ts';
import { activeSupport, followLanguages, languagesStatus, noteShown } from './state.ts';
import { statusItems } from './status.tsx';

function tellOfTrouble(): void {
  const missingId = createMemo(() => activeSupport()?.missing?.id);
  createEffect(() => {
    const missing = missingId() && untrack(activeSupport)?.missing;
    if (missing) import('./pickers.ts').then(({ hintOnce }) => hintOnce(missing)).catch(showUnlessDisconnected);
  });
  const failed = (): ServerStatus[] => languagesStatus().servers.filter(({ state }) => state === 'failed');
  const report = (key: string): void => {
    const server = failed().find((other) => other.key === key) as ServerStatus;
    void attempt(async () => (await import('./pickers.ts')).reportFailure(server));
  };
  createEffect(mapArray(() => failed().map(({ key }) => key), report));
}

export const languagesFeature: Feature = {
  commands,
  statusItems,
  views: [
    {
      id: 'outline',
      title: 'Outline',
      icon: 'list-tree',
      dock: 'side',
      order: 50,
      load: async () => (await import('./OutlineView.tsx')).OutlineView,
    },
  ],
  quickModes: [
    {
      prefix: '@',
      emptyText: 'No symbol of the open file matches. Start with # to search the whole folder.',
      items: async (query, signal) => (await import('./symbols.ts')).fileSymbolItems(query, signal),
    },
    {
      prefix: '#',
      emptyText: "Type a symbol's name. The languages of the open files are searched.",
      items: async (query, signal) => (await import('./symbols.ts')).workspaceSymbolItems(query, signal),
    },
  ],
  start() {
    followLanguages();
    whileNeeded(
      everTrue(() => languagesStatus().servers.length > 0),
      () => import('./providers/index.ts'),
      ({ provideLanguageFeatures }) => provideLanguageFeatures(),
    );
    tellOfTrouble();
  },
  attachEditor(editor) {
    noteShown(editor.getModel());
    editor.onDidChangeModel(() => noteShown(editor.getModel()));
  },
  beforeSave: (replica, reason, signal) => prepareSave(replica, reason, signal).catch(showUnlessDisconnected),
};
