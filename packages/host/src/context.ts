import type { Platform } from './platform.ts';
import type { Emit } from './service.ts';

/** Builds something that several services share, such as the gate. */
export type Part<T> = (context: HostContext) => T;

export interface HostOptions {
  platform: Platform;
  /** Where the user's settings and state live. */
  userDataDir: string;
  /** Absent in a window with no folder open. */
  folder?: string;
  /** Trusts the folder for this run, without storing that. */
  trustForRun?: boolean;
  /** Whether to follow changes on disk. A command that runs once does without. */
  watch: boolean;
  /** Nobody is watching, so no permission level lets anything go ahead unasked. */
  unattended?: boolean;
  /** A key for the chosen provider, for this run only. */
  apiKey?: string;
  /** Hosts that the user agrees to for this run only. */
  allowedHosts?: string[];
}

export interface HostContext extends HostOptions {
  /** This host's one instance of a part, built on first use. */
  use<T>(part: Part<T>): T;
  /** Announces to every connection. */
  emit: Emit;
  /** Registers clean-up for when the host closes. The last to register runs first. */
  onDispose(cleanUp: () => void | Promise<void>): void;
}

interface OwnedContext {
  context: HostContext;
  dispose(): Promise<void>;
}

export function createContext(options: HostOptions, emit: Emit = () => {}): OwnedContext {
  const parts = new Map<Part<unknown>, unknown>();
  const cleanUps: (() => void | Promise<void>)[] = [];
  const context: HostContext = {
    ...options,
    emit,
    use<T>(part: Part<T>): T {
      if (!parts.has(part)) parts.set(part, part(context));
      return parts.get(part) as T;
    },
    onDispose: (cleanUp) => cleanUps.push(cleanUp),
  };

  async function dispose(): Promise<void> {
    const cleanUp = cleanUps.pop();
    if (!cleanUp) return;
    try {
      await cleanUp();
    } finally {
      await dispose();
    }
  }

  return { context, dispose };
}
