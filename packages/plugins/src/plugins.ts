import { CodalusError, createEmitter, joinPath, type PluginSummary, type Subscribe } from '@codalus/protocol';
import { providersIn } from '@codalus/providers';
import { createQueue, explained, toContractPath } from '@codalus/system';
import { findInstalled, type Installed } from './manifest.ts';
import { createUsable, type RunningOptions, type Usable } from './running.ts';

interface PluginsOptions extends Omit<RunningOptions, 'onChanged'> {
  userDataDir: string;
}

/** The plugins in the user's data folder. Nothing here starts one: giving it a task does. */
export interface Plugins {
  folder: string;
  /** Reads the manifests again, and gives the plugins that are on and sound. One whose manifest has changed is stopped. */
  refresh(): Promise<Usable[]>;
  /** As of the last `refresh`. */
  usable(): Usable[];
  /** Fails with `plugin-failed` if that plugin is off or gone now. */
  named(name: string): Promise<Usable>;
  summaries(): Promise<PluginSummary[]>;
  stopAll(): Promise<void>;
  onChanged: Subscribe<void>;
}

/** A provider's or a command's name belongs to the first plugin that has it. */
function clashOf({ manifest }: Installed, earlier: readonly Usable[]): string | undefined {
  for (const other of earlier) {
    for (const kind of ['providers', 'commands'] as const) {
      const shared = Object.keys(manifest?.[kind] ?? {}).find((name) => Object.hasOwn(other.manifest[kind], name));
      if (shared) return `The plugin ${other.name} has "${shared}" among its ${kind} too. Switch one of them off.`;
    }
  }
  return undefined;
}

export function createPlugins(options: PluginsOptions): Plugins {
  const folder = joinPath(toContractPath(options.userDataDir), 'plugins');
  const changed = createEmitter();
  const inTurn = createQueue();
  const isOff = (name: string): boolean => options.settings()['ai.plugins.disabled'].includes(name);
  let installed: Installed[] = [];
  let usable: Usable[] = [];

  async function read(): Promise<Usable[]> {
    // A folder that can't be read must not stop the user's other providers. `summaries` tells of it.
    const found = await findInstalled(folder).catch(() => []);
    const now: Usable[] = [];
    for (const each of found) {
      const { name, manifest } = each;
      each.fault ??= clashOf(each, now);
      if (!manifest || each.fault || isOff(name)) continue;
      const same = usable.find((old) => old.name === name && JSON.stringify(old.manifest) === JSON.stringify(manifest));
      now.push(same ?? createUsable(name, each.folder, manifest, { ...options, onChanged: changed.emit }));
    }
    const gone = usable.filter((old) => !now.includes(old));
    const hasChanged =
      gone.length > 0 || now.length !== usable.length || JSON.stringify(found) !== JSON.stringify(installed);
    [installed, usable] = [found, now];
    for (const old of gone) void old.stop();
    if (hasChanged) changed.emit();
    return now;
  }

  function summaryOf({ name, manifest, manifestPath, fault }: Installed): PluginSummary {
    const providers = Object.keys(manifest?.providers ?? {});
    const taken = providersIn(options.settings()).find((own) => providers.includes(own.name));
    const status = usable.find((each) => each.name === name)?.status();
    return {
      name,
      description: manifest?.description,
      version: manifest?.version,
      manifest: manifestPath,
      state: isOff(name) ? 'off' : (status?.state ?? 'invalid'),
      problem:
        fault ?? status?.problem ?? (taken && `Its provider "${taken.name}" is not used: you have one of that name.`),
      providers,
      tools: Object.keys(manifest?.tools ?? {}),
      commands: Object.entries(manifest?.commands ?? {}).map(([command, about]) => ({ name: command, ...about })),
    };
  }

  const refresh = (): Promise<Usable[]> => inTurn(read);

  return {
    folder,
    refresh,
    onChanged: changed.on,
    usable: () => usable,
    async named(name) {
      const found = (await refresh()).find((each) => each.name === name);
      if (found) return found;
      throw new CodalusError('plugin-failed', `The plugin ${name} is switched off, faulty or gone.`);
    },
    async summaries() {
      await refresh();
      if (installed.length === 0) await explained('read', folder, () => findInstalled(folder));
      return installed.map(summaryOf);
    },
    stopAll: async () => void (await Promise.all(usable.map((each) => each.stop()))),
  };
}
