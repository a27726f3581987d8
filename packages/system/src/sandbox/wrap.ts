import { existsSync } from 'node:fs';
import { mkdtemp, realpath } from 'node:fs/promises';
import { CodalusError, displayPath, isInside, parentPath, type Settings } from '@codalus/protocol';
import type { Command } from '../processes/command.ts';
import { type Environment, withChanges } from '../processes/environment.ts';
import { createListeners } from './bridges.ts';
import type { Confined, Confinement } from './confinement.ts';
import { denialsIn, distinct } from './denials.ts';
import { frozenMounts } from './frozen-files.ts';
import { type Repository, repositoryAbove, repositoryAt } from './git-folders.ts';
import type { GitView, ViewRepository } from './git-view.ts';
import type { Guard, WorkspaceListing } from './guard.ts';
import { layOut } from './layout.ts';
import type { Mount } from './mounts.ts';
import { type PrivateFolders, removeQuietly } from './private-folders.ts';
import { createProxy, type Resolve } from './proxy.ts';
import type { Denial, Sandboxed, SandboxOptions } from './sandbox.ts';
import { credentialPaths, secretVariables } from './secrets.ts';
import { findToolchains } from './toolchains.ts';

/** What all of one workspace's sandboxes share. */
export interface Site {
  root: string;
  /** The workspace as the user named it. */
  folder: string;
  home: string;
  userDataDir: string;
  guard: Guard;
  confinement: Confinement;
  folders: PrivateFolders;
  viewRepository: ViewRepository;
  resolve?: Resolve;
}

export interface Occasion {
  command: Command;
  options: SandboxOptions;
  listing: WorkspaceListing;
  settings: Settings;
  /** Where the servers of other sandboxed commands listen. */
  forwardedPorts: readonly number[];
  /** What the user's terminal has. Only this, and never the command's own `env`, says where toolchains are. */
  environment: Environment;
}

export interface Wrapped extends Pick<Sandboxed, 'command' | 'denials' | 'notes'> {
  confined: Confined;
  /** Files of git's that have a copy mounted on them. */
  gitFiles: string[];
  close(): Promise<void>;
}

const MOST_NAMED = 8;
const GIT_NOTES: Record<GitView['hidden'], string[]> = {
  nothing: [],
  history: ["Git's earlier versions of files are hidden in the sandbox. The git_* tools can show them."],
  unchanged: [
    "Git's earlier versions of files are hidden in the sandbox. Its present ones are still being copied in, so git may miss them for a while. The git_* tools can show both.",
  ],
  all: ["Git's data is hidden in the sandbox. Use the git_* tools."],
};

function hiddenNote({ hidden }: WorkspaceListing, root: string): string[] {
  const names = hidden.filter(({ copy }) => copy === undefined).map(({ path }) => displayPath(root, path));
  if (names.length === 0) return [];
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
  const list = names.sort().slice(0, MOST_NAMED).join(', ') + more;
  return [`Never-sent paths look empty in the sandbox, and can't be changed from it: ${list}.`];
}

async function repositoriesOf({ root, home }: Site, listing: WorkspaceListing): Promise<Repository[]> {
  const found = await Promise.all([
    listing.repositories.includes(root) ? undefined : repositoryAbove(root, home),
    ...listing.repositories.map(repositoryAt),
  ]);
  // Worktrees of one repository share their data, and the view of the first is the one that counts.
  return found.filter((each, index): each is Repository => {
    return each !== undefined && found.findIndex((other) => other?.common === each.common) === index;
  });
}

function viewsOf(
  site: Site,
  repositories: Repository[],
  listing: WorkspaceListing,
  folder: string,
): Promise<GitView[]> {
  return Promise.all(repositories.map((each, index) => site.viewRepository(each, listing, `${folder}/git-${index}`)));
}

/** Makes the views of git's data and throws them away. The next ones need only what has changed since. */
export async function rehearseViews(site: Site, listing: WorkspaceListing): Promise<void> {
  const repositories = await repositoriesOf(site, listing);
  const folder = await mkdtemp(`${site.folders.runs}/`);
  await viewsOf(site, repositories, listing, folder).finally(() => removeQuietly(folder));
}

/** A package in a larger repository finds its dependencies in the folders around it. */
function packagesAbove(root: string, repositories: readonly Repository[]): string[] {
  const folder = parentPath(root);
  const isWithin = folder !== root && repositories.some(({ top }) => isInside(top, folder));
  return isWithin ? [`${folder}/node_modules`, ...packagesAbove(folder, repositories)] : [];
}

function grantedMounts({ writable = [], readOnly = [] }: SandboxOptions, root: string): Mount[] {
  const mounts = [
    ...writable.map((path): Mount => ({ kind: 'write', path })),
    ...readOnly.map((path): Mount => ({ kind: 'read', path })),
  ];
  return mounts.filter(({ path }) => existsSync(path) && !isInside(root, path));
}

/** Builds one command's sandbox. */
export async function wrapCommand(site: Site, occasion: Occasion): Promise<Wrapped> {
  const { root, home, guard, folders } = site;
  const { command, options, listing, settings, environment } = occasion;
  const cwd = await realpath(command.cwd).catch(() => {
    throw new CodalusError('no-folder', `Couldn't start ${command.program}: there is no folder ${command.cwd}.`);
  });
  const folder = await mkdtemp(`${folders.runs}/`);
  const listeners = createListeners();
  const close = (): Promise<void> => {
    listeners.close();
    return removeQuietly(folder);
  };

  try {
    const repositories = await repositoriesOf(site, listing);
    const [toolchains, secrets, views] = await Promise.all([
      findToolchains({
        environment,
        home,
        isInWorkspace: (path) => isInside(root, path) || isInside(site.folder, path),
        caches: folders.caches,
        usesCargo: [root, cwd].some((each) => existsSync(`${each}/Cargo.toml`)),
      }),
      secretVariables(withChanges(environment, command.env), guard.redact),
      viewsOf(site, repositories, listing, folder),
    ]);
    const expanded = (paths: readonly string[]): string[] => paths.map((path) => path.replace(/^~/, () => home));
    const gitMounts = views.flatMap((view) => view.mounts);
    const frozen = await frozenMounts(options.frozen ?? [], { root, listing, folder });
    const mounts = await layOut({
      ...site,
      listing,
      redact: guard.redact,
      readable: [
        // A folder on the `PATH` that holds the workspace holds other projects too.
        ...toolchains.readable.filter((path) => !isInside(path, root)),
        ...packagesAbove(root, repositories),
        ...expanded(settings['ai.sandbox.readableFolders']),
      ],
      writable: expanded(settings['ai.sandbox.writableFolders']),
      readOnlyFolder: options.readOnlyFolder,
      granted: [{ kind: 'write', path: folders.caches }, ...grantedMounts(options, root), ...frozen, ...gitMounts],
    });

    const dropped = secrets.filter((name) => !options.keepVariables?.includes(name));
    // A secret that the command's own `env` replaces must go too: the sandbox's first process would still have it.
    const outer = Object.fromEntries([...dropped, ...Object.keys(command.env ?? {})].map((name) => [name, null]));
    const inner = {
      ...command.env,
      ...toolchains.variables,
      ...Object.fromEntries(dropped.map((name) => [name, null])),
    };
    const refused: Denial[] = [];
    const allowedPorts =
      options.network === 'host' ? undefined : [...settings['ai.sandbox.allowedPorts'], ...occasion.forwardedPorts];
    const proxyOf = (ports: readonly number[]): ReturnType<typeof createProxy> =>
      createProxy({
        allowedHosts: settings['ai.sandbox.allowedHosts'],
        allowedPorts: ports,
        environment,
        resolve: site.resolve,
        denied: (denial) => void refused.splice(0, refused.length, ...distinct([...refused, denial])),
      });
    const confined = await site.confinement.confine({
      ...options,
      command: { ...command, cwd, env: { HOME: home, ...inner } },
      mounts,
      root,
      scratch: folders.scratch,
      prelude: toolchains.prelude,
      network: allowedPorts && { proxy: proxyOf(allowedPorts), allowedPorts, listeners },
      folder,
    });

    const context = {
      mounts,
      root,
      cwd: await realpath(command.cwd),
      hidden: listing.hidden,
      home,
      allowedPorts,
      secrets: [...credentialPaths(home), site.userDataDir],
    };
    return {
      command: { ...confined.command, env: { ...outer, ...confined.command.env } },
      confined,
      gitFiles: gitMounts.filter(({ kind }) => kind === 'text').map(({ path }) => path),
      notes: [...hiddenNote(listing, root), ...new Set(views.flatMap(({ hidden }) => GIT_NOTES[hidden]))],
      denials: async (output = '') => distinct([...refused, ...(await denialsIn(output, context))]),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
