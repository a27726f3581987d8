import { createProcesses } from '@codalus/system';
// biome-ignore lint/style/noRestrictedImports: only tests import this file.
import { cleanEnvironment, type Files, scratchFolder, scratchUserData, writeFiles } from '@codalus/testkit';
import { openWorkspace, type Workspace } from '@codalus/workspace';
import { onTestFinished } from 'vitest';
import { createGate } from './create-gate.ts';
import type { Gate } from './gate.ts';

export interface TestGateOptions {
  files?: Files;
  /** A folder that exists already, in place of a new one with `files`. False opens none. */
  folder?: string | false;
  /** User settings. AI is on unless they say otherwise. */
  settings?: Record<string, unknown>;
  userDataDir?: string;
  home?: Files;
  variables?: Record<string, string>;
  trusted?: boolean;
  watch?: boolean;
}

export interface TestGate {
  gate: Gate;
  workspace: Workspace;
  folder: string;
  path(name: string): string;
  write(files: Files): void;
  /** Replaces a document's text without saving it. */
  type(path: string, text: string): Promise<void>;
  /** `sent`, or the reason why not. */
  verdict(name: string): Promise<string>;
  /** Those of `names` that may be sent. */
  sent(names: string[]): Promise<string[]>;
  log(): string;
}

/** For this package's tests: a real gate on a real workspace, with a scratch home. */
export async function openTestGate(options: TestGateOptions = {}): Promise<TestGate> {
  const folder = options.folder || scratchFolder(options.files);
  const workspace = await openWorkspace({
    folder: options.folder === false ? undefined : folder,
    userDataDir: options.userDataDir ?? scratchUserData({ 'ai.enabled': true, ...options.settings }),
    trustForRun: options.trusted ?? true,
    watch: options.watch ?? false,
  });
  const lines: string[] = [];
  const variables = { HOME: scratchFolder(options.home), ...options.variables };
  const processes = createProcesses({ inherited: cleanEnvironment(variables) });
  const gate = createGate({ workspace, processes, log: (text) => lines.push(text) });
  onTestFinished(async () => {
    gate.dispose();
    await Promise.all([workspace.dispose(), processes.dispose()]);
  });
  const path = (name: string): string => (name.startsWith('/') ? name : `${folder}/${name}`);

  return {
    gate,
    workspace,
    folder,
    path,
    write: (files) => writeFiles(folder, files),
    async type(target, text) {
      const { document } = await workspace.documents.hold(target, { editor: true });
      const edits = [{ from: 0, to: document.text().length, insert: text }];
      document.edit({ baseVersion: document.state().version, edits, source: 'test' });
    },
    async verdict(name) {
      const verdict = await gate.judge(path(name));
      return verdict.sent ? 'sent' : verdict.reason;
    },
    async sent(names) {
      const verdicts = await gate.judgeAll(names.map(path));
      return names.filter((_, index) => verdicts[index]?.sent);
    },
    log: () => lines.join(''),
  };
}
