import type { ModelServer } from '@codalus/testkit';
import type { Locator, Page } from '@playwright/test';
import { test as base, expect } from './chat-fixture.ts';
import type { Ide, LaunchOptions } from './fixture.ts';
import { editorText } from './workbench.ts';

export { expect };

export interface Editing extends Ide {
  editor: Locator;
  press(...keys: string[]): Promise<void>;
  type(text: string): Promise<void>;
  /** Waits for the inline suggestion to read like this, line breaks included. */
  expectGhost(text: string): Promise<void>;
  /** Waits for the model to have had this many requests. */
  expectRequests(count: number): Promise<void>;
  /** Saves the active editor until the file holds this text. */
  expectText(name: string, text: string): Promise<void>;
}

export function ghostText(page: Page): Promise<string> {
  return page.evaluate(() => {
    const first = document.querySelectorAll('.view-lines [class*=ghost-text-decoration]');
    const more = document.querySelectorAll('.suggest-preview-text .view-line');
    const textOf = (pieces: Iterable<Element>): string => Array.from(pieces, (each) => each.textContent).join('');
    const lines = [first, ...Array.from(more, (line) => line.querySelectorAll('.ghost-text'))];
    return lines.map(textOf).join('\n').replaceAll('\u00A0', ' ');
  });
}

function editingIn(ide: Ide, server: ModelServer): Editing {
  const { page } = ide;
  const intervals = [20];
  return {
    ...ide,
    editor: editorText(page),
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
    type: (text) => page.keyboard.type(text),
    expectGhost: (text) => expect.poll(() => ghostText(page), { intervals }).toBe(text),
    expectRequests: (count) => expect.poll(() => server.chats.length, { intervals }).toBe(count),
    async expectText(name, text) {
      await page.keyboard.press('ControlOrMeta+S');
      await expect.poll(() => ide.read(name), { intervals }).toBe(text);
    },
  };
}

/** Adds `edit`, which starts Codalus with the scripted model chosen and the focus in the first file named. */
export const test = base.extend<{ edit: (options: LaunchOptions) => Promise<Editing> }>({
  edit: async ({ launch, server }, use) => {
    await use(async (options) => {
      const settings = { ...server.settings('openai'), 'ai.completions.delayMilliseconds': 50, ...options.settings };
      const editing = editingIn(await launch({ ...options, settings }), server);
      await expect(editing.page.getByRole('button', { name: /^AI: / })).toBeVisible();

      return editing;
    });
  },
});
