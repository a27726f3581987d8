import { CodalusError, createEmitter, messageOf, parentPath, type Subscribe, type Trust } from '@codalus/protocol';
import { createQueue, stateFile, statePath } from '@codalus/system';
import * as z from 'zod';
import type { Watcher } from '../files/watcher.ts';

export interface FolderTrust {
  /** The decision for the folder or its nearest decided parent. A window with no folder is trusted. */
  current(): Trust;
  isTrusted(): boolean;
  /** Stores the decision for this folder and those below it, and ends any trust for this run. */
  set(trusted: boolean): Promise<void>;
  /** Reads the stored decisions now, without waiting for the watcher. */
  reload(): Promise<void>;
  /** Also fires when another window decides. */
  onChange: Subscribe<Trust>;
}

export interface TrustOptions {
  userDataDir: string;
  /** With links resolved: a link inside a trusted folder lends no trust to where it leads. */
  realFolder?: string;
  trustForRun?: boolean;
  watcher: Watcher;
  warn(message: string): void;
}

const format = { version: 1, schema: z.record(z.string(), z.boolean()), empty: {} };

function decisionFor(decisions: Record<string, boolean>, folder: string): Trust {
  const trusted = decisions[folder];
  if (trusted !== undefined) return trusted ? 'trusted' : 'restricted';
  return parentPath(folder) === folder ? 'undecided' : decisionFor(decisions, parentPath(folder));
}

export async function openTrust(options: TrustOptions): Promise<FolderTrust> {
  const { realFolder, watcher, warn } = options;
  const file = stateFile<Record<string, boolean>>(statePath(options.userDataDir, 'trust.json'), format);
  const changes = createEmitter<Trust>();
  const queue = createQueue();
  /** Holds for this run, whatever is stored. */
  let override: Trust | undefined = options.trustForRun || realFolder === undefined ? 'trusted' : undefined;
  let trust: Trust = 'undecided';

  async function reload(): Promise<void> {
    const decisions = await file.read().catch((error) => {
      warn(messageOf(error));
      return {};
    });
    change(override ?? decisionFor(decisions, realFolder ?? '/'));
  }

  function change(next: Trust): void {
    if (next === trust) return;
    trust = next;
    changes.emit(trust);
  }

  async function set(trusted: boolean): Promise<void> {
    if (realFolder === undefined) throw new CodalusError('no-folder', 'No folder is open.');
    // Withdrawn trust takes effect at once, even if it then can't be stored.
    if (!trusted) {
      override = 'restricted';
      change(override);
    }
    await file.update((decisions) => ({ ...decisions, [realFolder]: trusted }));
    override = undefined;
    await reload();
  }

  await reload();
  watcher.followFile(file.path, () => queue(reload));
  return {
    current: () => trust,
    isTrusted: () => trust === 'trusted',
    set: (trusted) => queue(() => set(trusted)),
    reload: () => queue(reload),
    onChange: changes.on,
  };
}
