import { readFileSync } from 'node:fs';
import type { Review, Skip } from '@codalus/protocol';
// biome-ignore lint/style/noRestrictedImports: only tests load this file
import { type AgentOptions, startAgent, type TestAgent } from '@codalus/testkit';
import type { Documents } from '@codalus/workspace';
import { expect } from 'vitest';
import { workspacePart } from '../parts/workspace.ts';

interface Answer {
  apply?: boolean;
  skipped?: Skip[];
  note?: string;
}

interface Editor extends TestAgent {
  documents: Documents;
  conversation: string;
  path(name: string): string;
  disk(name: string): string;
  /** As an editor would show it. */
  text(name: string): Promise<string>;
  /** Replaces some text, as the user does in an editor. */
  type(name: string, from: string, to: string): Promise<void>;
  save(name: string): Promise<void>;
  nextReview(): Promise<Review>;
  /** Answers the review that comes next, and returns it. */
  answer(answer?: Answer): Promise<Review>;
}

/** An agent whose edits go ahead unasked, unless the settings say otherwise. */
export async function startEditor(files: AgentOptions['files'], settings = {}): Promise<Editor> {
  const agent = await startAgent({ files, settings: { 'ai.agent.permission': 'safe', ...settings } });
  const { documents } = await agent.context.use(workspacePart);
  const path = (name: string): string => `${agent.folder}/${name}`;

  async function nextReview(): Promise<Review> {
    await expect.poll(() => agent.host.review.current(), { interval: 10, timeout: 60_000 }).not.toBeNull();
    return (await agent.host.review.current()) as Review;
  }

  return {
    ...agent,
    documents,
    conversation: (await agent.host.chat.current()).id,
    path,
    disk: (name) => readFileSync(path(name), 'utf8'),
    text: (name) => documents.read(path(name)),
    async type(name, from, to) {
      const { document, release } = await documents.hold(path(name));
      const at = document.text().indexOf(from);
      const edits = [{ from: at, to: at + from.length, insert: to }];
      document.edit({ baseVersion: document.state().version, edits, source: 'test' });
      await release();
    },
    save: async (name) => documents.get(path(name))?.save(),
    nextReview,
    async answer(answer = {}) {
      const review = await nextReview();
      await agent.host.review.decide({ id: review.id, apply: true, ...answer });
      return review;
    },
  };
}
