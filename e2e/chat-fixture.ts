import { type ModelServer, type Script, startModelServer } from '@codalus/testkit';
import type { Locator } from '@playwright/test';
import { test as base, expect, type Ide, type LaunchOptions } from './fixture.ts';
import { dialogsClosed, editorText } from './workbench.ts';

export { expect };

export interface Chat extends Ide {
  view: Locator;
  box: Locator;
  log: Locator;
  /** The latest one on screen. */
  answer: Locator;
  review: Locator;
  editor: Locator;
  button(name: string): Locator;
  /** Scripts the reply and sends the question, without waiting for the answer. */
  send(question: string, reply: Script): Promise<void>;
  /** Like `send`, and waits for the answer's end. */
  ask(question: string, reply: Script): Promise<void>;
  /** Saves the active editor, and waits for the file to hold this text. */
  expectSaved(name: string, text: string): Promise<void>;
}

export function chatIn(ide: Ide, server: ModelServer): Chat {
  const { page } = ide;
  const view = page.getByRole('region', { name: 'AI Chat' });
  const box = view.getByRole('textbox', { name: 'Question' });
  const log = view.getByRole('log', { name: 'Conversation' });
  const answer = log.getByRole('article', { name: 'Answer' }).last();
  const button = (name: string): Locator => view.getByRole('button', { name, exact: true });

  async function send(question: string, reply: Script): Promise<void> {
    const [before, start] = [server.chats.length, new Date().toISOString()];
    server.reply(reply);
    await dialogsClosed(page);
    await box.fill(question);
    await expect(button('Send')).toBeEnabled();
    await box.press('Enter');
    await expect.poll(() => server.chats.length, { intervals: [10] }).toBe(before + 1);
    // Not by the question's text: a tall answer takes the question off the page.
    const isNew = async () => ((await answer.locator('time').getAttribute('datetime')) ?? '') >= start;
    await expect.poll(isNew, { intervals: [10] }).toBe(true);
  }

  return {
    ...ide,
    view,
    box,
    log,
    answer,
    review: page.getByRole('dialog', { name: 'Review Change' }),
    editor: editorText(page),
    button,
    send,
    async ask(question, reply) {
      await send(question, reply);
      await expect(answer).toHaveAttribute('aria-busy', 'false');
    },
    async expectSaved(name, text) {
      await dialogsClosed(page);
      await page.keyboard.press('ControlOrMeta+S');
      await expect.poll(() => ide.read(name)).toBe(text);
    },
  };
}

/** Adds the scripted model, and `openChat`, which starts Codalus with that model chosen and AI Chat open. */
export const test = base.extend<{ server: ModelServer; openChat: (options?: LaunchOptions) => Promise<Chat> }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  server: async ({}, use) => {
    const server = await startModelServer();
    await use(server);
    await server.close();
  },
  openChat: async ({ launch, server }, use) => {
    await use(async (options = {}) => {
      const chat = chatIn(
        await launch({ ...options, settings: { ...server.settings('openai'), ...options.settings } }),
        server,
      );

      // Until the host has said that AI is on, Enter sends nothing and the menus lack the AI's commands.
      await expect(chat.page.getByRole('button', { name: /^AI: / })).toBeVisible();
      await chat.page.keyboard.press('Control+Alt+I');
      await expect(chat.box).toBeFocused();
      return chat;
    });
  },
});
