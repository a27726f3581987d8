import { mkdtemp } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { CodalusError, createEmitter, isInside, messageOf, type Settings } from '@codalus/protocol';
import { type Environment, pathFolders } from '../processes/environment.ts';
import type { Processes } from '../processes/processes.ts';
import { ifStillWaiting } from '../still-waiting.ts';
import { resolveLinks } from '../storage/locations.ts';
import { createQueue } from '../storage/queue.ts';
import { createListeners } from './bridges.ts';
import { openBubblewrap } from './bubblewrap.ts';
import type { Confinement, Unavailable } from './confinement.ts';
import { createGitViews, type ViewRepository } from './git-view.ts';
import type { Guard, WorkspaceListing } from './guard.ts';
import { systemMounts } from './layout.ts';
import { createPrivateFolders, type PrivateFolders } from './private-folders.ts';
import { createProxy, type Resolve } from './proxy.ts';
import { createRuleRecord, type RuleRecord } from './rule-record.ts';
import type { Denial, Sandbox } from './sandbox.ts';
import { openSeatbelt } from './seatbelt.ts';
import { keepVigil, type Vigil } from './vigil.ts';
import { rehearseViews, type Site, wrapCommand } from './wrap.ts';

export interface SandboxSetup {
  folder: string | undefined;
  userDataDir: string;
  processes: Processes;
  guard: Guard;
  settings(): Settings;
  /** What the user's terminal has in this folder. */
  environment(): Promise<Environment>;
  saveSetting(key: Denial['setting'], value: unknown): Promise<void>;
  /** Whether `changed` will be called. Otherwise the workspace is looked at again and again while a command runs. */
  isWatched: boolean;
  resolve?: Resolve;
}

export interface OwnedSandbox extends Sandbox {
  /** Says that files or rules may have changed. */
  changed(): void;
  /** Runs one of Codalus's own writes, having first stopped every command that it would uncover something to. */
  write<T>(what: { path: string; from?: string }, proceed: () => Promise<T>): Promise<T>;
  dispose(): Promise<void>;
}

const TRIAL_MILLISECONDS = 20_000;
const POLL_MILLISECONDS = 250;
/** Looking again takes at most one part in this many of the time. */
const REST_TO_WORK = 4;

/** Without a way to give commands a private copy, all objects are hidden. */
const hideObjects: ViewRepository = async ({ common }) => ({
  mounts: ['objects', 'modules', 'lfs', 'config'].map((name) => ({ kind: 'empty', path: `${common}/${name}` })),
  hidden: 'all',
});

function unavailable(reason: string, fix: string): Unavailable {
  return { works: false, reason, fix };
}

export function createSandbox(setup: SandboxSetup): OwnedSandbox {
  const { folder, userDataDir, processes, guard } = setup;
  const queue = createQueue();
  const rulesChanged = createEmitter();
  const open = new Map<Vigil, () => Promise<void>>();
  const forwardedBy = new Map<number, Vigil>();
  let record: Promise<RuleRecord> | undefined;
  let folders: Promise<PrivateFolders> | undefined;
  let site: Promise<Site | Unavailable> | undefined;
  let looking: 'no' | 'yes' | 'again' = 'no';
  let [disposed, isFirst] = [false, true];

  /** A pattern that starts with a folder's own path holds in that folder alone. */
  const buildOutput = (): string[] =>
    setup
      .settings()
      ['ai.sandbox.buildOutput'].map((pattern) =>
        folder && isInside(folder, pattern) ? pattern.slice(folder.length) : pattern,
      );
  const list = (): Promise<WorkspaceListing> => guard.list(buildOutput());

  function rules(): Promise<RuleRecord> {
    record ??= resolveLinks(folder ?? userDataDir).then((root) => {
      const created = createRuleRecord(userDataDir, root);
      created.onChanged(rulesChanged.emit);
      return created;
    });
    return record;
  }

  async function trial(confinement: Confinement, { runs, scratch }: PrivateFolders): Promise<Unavailable | undefined> {
    const listeners = createListeners();
    const proxy = createProxy({ allowedHosts: [], allowedPorts: [], environment: {}, denied() {} });
    try {
      const { command } = await confinement.confine({
        // Having started is not enough: what lies outside must be out of reach.
        command: { program: '/bin/sh', args: ['-c', '! ls "$0" >/dev/null 2>&1', runs], cwd: '/usr' },
        mounts: await systemMounts(),
        root: scratch,
        scratch,
        prelude: [],
        network: { proxy, allowedPorts: [], listeners },
        folder: await mkdtemp(`${runs}/`),
      });
      const { code, stderr } = await processes.run(command, { timeoutMilliseconds: TRIAL_MILLISECONDS });
      return code === 0 ? undefined : confinement.explain(stderr);
    } finally {
      listeners.close();
    }
  }

  async function prepare(): Promise<Site | Unavailable> {
    if (process.platform !== 'linux' && process.platform !== 'darwin') {
      const fix = 'On Windows, keep the project in WSL 2 and open it there with "codalus serve".';
      return unavailable('Codalus has a sandbox for Linux and macOS only.', fix);
    }
    if (folder === undefined) return unavailable('No folder is open.', 'Open a folder to run commands in.');
    const environment = await processes.environment();
    const [root, home] = await Promise.all([resolveLinks(folder), resolveLinks(environment.HOME || homedir())]);
    if (isInside(root, home)) {
      return unavailable('The open folder holds your whole home folder.', "Open the project's own folder.");
    }
    // A command could put its own `bwrap` into a folder of the workspace.
    const outside = pathFolders(environment).filter((path) => !isInside(root, path) && !isInside(folder, path));
    const confinement =
      process.platform === 'linux'
        ? await openBubblewrap(processes, { PATH: outside.join(delimiter) })
        : openSeatbelt();
    if ('works' in confinement) return confinement;
    folders ??= createPrivateFolders(userDataDir, root);
    const own = await folders;
    const { runConfined: run } = confinement;
    const viewRepository = run ? createGitViews({ root, stores: own.stores, redact: guard.redact, run }) : hideObjects;
    const ready = { ...setup, root, folder, home, confinement, folders: own, viewRepository };
    return (await trial(confinement, own)) ?? ready;
  }

  async function siteNow(): Promise<Site | Unavailable> {
    site ??= prepare().catch((error) => {
      folders = undefined;
      const fix = "Check that the temporary folder and Codalus's data folder can be written to.";
      return unavailable(`The sandbox couldn't be set up: ${messageOf(error)}`, fix);
    });
    const found = await site;
    if ('works' in found) site = undefined;
    return found;
  }

  async function stopAll(path: string): Promise<void> {
    await Promise.all([...open.keys()].map((vigil) => vigil.stop(path)));
  }

  async function lookAgain(): Promise<void> {
    while (open.size > 0 && looking === 'again') {
      looking = setup.isWatched ? 'yes' : 'again';
      const started = performance.now();
      const vigils = [...open.keys()];
      try {
        const listing = await list();
        await Promise.all(vigils.map((vigil) => vigil.compare(listing)));
      } catch {
        await stopAll('a rule');
      }
      const rest = Math.max((performance.now() - started) * REST_TO_WORK, setup.isWatched ? 0 : POLL_MILLISECONDS);
      await pause(rest, 0, { ref: false });
    }
    looking = 'no';
  }

  function changed(): void {
    const isIdle = looking === 'no';
    looking = 'again';
    if (isIdle) void lookAgain();
  }

  /** A new secret file beside a known one can't wait for its turn in a listing. */
  async function noticed(path: string): Promise<void> {
    changed();
    if (await guard.isSecretFile(path).catch(() => false)) await stopAll(path);
  }

  async function rehearse(signal: AbortSignal): Promise<void> {
    const found = isFirst && !disposed ? await site : undefined;
    if (!found || 'works' in found) return;
    const listing = await list();
    // Copying git's objects can go on for minutes.
    if (signal.aborted || disposed) return;
    isFirst = false;
    await rehearseViews(found, listing);
  }

  const wrap: Sandbox['wrap'] = async (command, options = {}) => {
    const found = await siteNow();
    if ('works' in found) throw new CodalusError('no-sandbox', `${found.reason} ${found.fix}`);
    const [record, environment] = await Promise.all([rules(), setup.environment()]);
    return queue(async () => {
      if (disposed) throw new CodalusError('cancelled', 'Cancelled.');
      isFirst = false;
      const listing = await list();
      const forwardedPorts = [...forwardedBy.keys()];
      const occasion = { command, options, listing, environment, forwardedPorts, settings: setup.settings() };
      const { confined, gitFiles, close, ...wrapped } = await wrapCommand(found, occasion);
      const run = await record.begin(listing.rules).catch(async (error) => {
        await close();
        throw error;
      });
      const vigil = await keepVigil({ root: found.root, listing, others: gitFiles, confined, noticed });
      // Something may have come between the listing and the start of the vigil.
      const secondLook = setTimeout(changed, POLL_MILLISECONDS).unref();
      let ending: Promise<void> | undefined;

      async function end(): Promise<void> {
        await confined.kill();
        clearTimeout(secondLook);
        vigil.end();
        for (const [port, owner] of forwardedBy) if (owner === vigil) forwardedBy.delete(port);
        const [now] = await Promise.all([list().catch(() => undefined), close()]);
        await record.settle(now?.rules, run).finally(() => open.delete(vigil));
      }

      async function forward(port: number): Promise<number> {
        const outside = await confined.forward(port);
        // Where a command shares the network, the number could be any program's.
        if (process.platform === 'linux' && options.network !== 'host' && !ending) forwardedBy.set(outside, vigil);
        return outside;
      }

      const dispose = (): Promise<void> => (ending ??= end());
      open.set(vigil, dispose);
      const check = (): Promise<void> => list().then(vigil.compare, () => vigil.stop('a rule'));
      return { ...wrapped, forward, check, stopped: vigil.stopped, dispose };
    });
  };

  return {
    async probe({ network } = {}) {
      if (network === 'host' && process.platform === 'darwin') {
        return unavailable("On macOS, the sandbox can't hold an external agent.", 'It can only run outside it.');
      }
      const found = await siteNow();
      return 'works' in found ? found : { works: true };
    },
    prepare: (signal) => ifStillWaiting(signal, () => queue(() => rehearse(signal))),
    wrap,
    async allow({ kind, setting, target }) {
      const value = kind === 'port' ? Number(target) : kind === 'ignored' ? `${folder}${target}` : target;
      const values = new Set([...setup.settings()[setting], value]);
      await setup.saveSetting(setting, [...values]);
    },
    async waitingRules() {
      const record = await rules();
      return (await record.exists()) ? record.settle((await list()).rules) : [];
    },
    async acceptRules() {
      // Accepting can uncover a folder, and the rule files in it.
      for (let round = 0; round < 2; round++) await (await rules()).accept((await list()).rules);
    },
    onWaitingRulesChanged: rulesChanged.on,
    changed,
    async write({ path, from }, proceed) {
      if (folder === undefined || site === undefined) return proceed();
      const uncovers = await guard.uncovers({ path, from }, buildOutput()).catch(() => true);
      if (!uncovers) return proceed();
      // No sandbox is built until the file is in place.
      return queue(() => stopAll(path).then(proceed));
    },
    async dispose() {
      disposed = true;
      await queue(() => Promise.allSettled([...open.values()].map((end) => end())));
      await site;
      await (await folders)?.remove();
    },
  };
}
