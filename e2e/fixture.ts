import { existsSync, readFileSync } from 'node:fs';
import { type Files, scratchFolder, scratchUserData, writeFiles } from '@codalus/testkit';
import { type BrowserContext, test as base, type Page } from '@playwright/test';
import { browserDoor, type Door, desktopDoor, type Started } from './doors.ts';
import { expect } from './expect.ts';
import { dialogsClosed } from './workbench.ts';

export { expect };

export interface LaunchOptions {
  /** The contents of a new folder. */
  files?: Files;
  /** A folder that exists already, or false for a window with none. */
  folder?: string | false;
  /** User settings. No local model servers are looked for unless these name some. */
  settings?: Record<string, unknown>;
  /** Files to name on the command line, relative to the folder, such as `a.ts` or `a.ts:12`. */
  open?: string[];
  /** The default is true. */
  trust?: boolean;
  /** Added to a clean environment. */
  env?: Record<string, string>;
}

export interface Ide {
  /** A new one after `restart`. */
  page: Page;
  folder: string;
  userDataDir: string;
  /** The absolute path of a file in the folder. */
  path(name: string): string;
  read(name: string): string;
  readBytes(name: string): Buffer;
  exists(name: string): boolean;
  /** What the user's settings file holds now. */
  userSettings(): Record<string, unknown>;
  /** Changes a file as another program would. */
  write(name: string, content: string | Uint8Array): void;
  /** Runs a command through the Command Palette. */
  command(title: string): Promise<void>;
  /** Kills Codalus with no chance to clean up, or quits it, then starts it on the same folder and user data. */
  restart(how?: 'kill' | 'quit'): Promise<Page>;
  /** Cuts the page's socket, until the returned function is called. Both wait for the page to notice. Skips on the desktop. */
  dropConnection(): Promise<() => Promise<void>>;
}

interface PageHooks {
  setOffline(offline: boolean): void;
}

/** Runs in the page before its own scripts. */
function installHooks(): void {
  addEventListener('securitypolicyviolation', ({ violatedDirective, blockedURI }) => {
    reportError(new Error(`The page broke its ${violatedDirective} policy with ${blockedURI}`));
  });
  const sockets: WebSocket[] = [];
  let offline = false;
  window.WebSocket = class extends WebSocket {
    constructor(url: string | URL) {
      super(offline ? String(url).replace('/rpc', '/offline') : url);
      sockets.push(this);
    }
  };
  const hooks: PageHooks = {
    setOffline(value) {
      offline = value;
      if (offline) for (const socket of sockets.splice(0)) socket.close();
    },
  };
  Object.assign(window, hooks);
}

/** Keys are lost until the workbench is drawn. */
function workbenchShown(page: Page): Promise<void> {
  return page.locator('.shell').waitFor({ timeout: 30_000 });
}

async function runCommand(page: Page, title: string): Promise<void> {
  await workbenchShown(page);
  await dialogsClosed(page);
  await page.keyboard.press('ControlOrMeta+Shift+P');
  await page.getByRole('combobox', { name: 'Command Palette' }).fill(`>${title}`);
  await page.getByRole('option').filter({ hasText: title }).first().click();
}

function createLauncher(door: Door): { launch(options?: LaunchOptions): Promise<Ide>; finish(): Promise<string[]> } {
  const problems: string[] = [];
  const running = new Set<Started>();
  const prepared = new Set<BrowserContext>();

  async function prepare(context: BrowserContext): Promise<void> {
    if (prepared.has(context)) return;
    prepared.add(context);
    context.on('weberror', (event) => problems.push(event.error().stack || event.error().message));
    await context.addInitScript(installHooks);
  }

  async function end(started: Started, how: 'kill' | 'quit'): Promise<void> {
    running.delete(started);
    problems.push(...((await started.end(how)).match(/^codalus: .*/gm) ?? []));
  }

  async function launch({ files, settings, open = [], trust = true, ...options }: LaunchOptions = {}): Promise<Ide> {
    const noFolder = options.folder === false;
    const folder = options.folder || scratchFolder(files);
    const userDataDir = scratchUserData({ 'ai.localServers': [], ...settings });
    const env = { HOME: scratchFolder(), ...options.env };
    const path = (name: string): string => `${folder}/${name}`;

    async function start(targets: string[]): Promise<Started> {
      const args = [`--user-data-dir=${userDataDir}`, ...(trust ? ['--trust'] : []), '--'];
      const next = await door({ args: [...args, ...(noFolder ? [] : [folder]), ...targets], env, noFolder, prepare });
      running.add(next);
      await workbenchShown(next.page);
      return next;
    }

    let started = await start(open.map(path));
    // The last file has loaded, as text, as a picture or as a notice.
    const loaded = '.editor-group.active :is(.monaco-editor.focused, .empty-state, img)';
    if (open.length > 0) await started.page.locator(loaded).first().waitFor();
    async function setOffline(offline: boolean): Promise<void> {
      await ide.page.evaluate((value) => (window as unknown as PageHooks).setOffline(value), offline);
      await expect(ide.page.getByText('Reconnecting…')).toBeVisible({ visible: offline });
    }

    const ide: Ide = {
      page: started.page,
      folder,
      userDataDir,
      path,
      read: (name) => readFileSync(path(name), 'utf8'),
      readBytes: (name) => readFileSync(path(name)),
      exists: (name) => existsSync(path(name)),
      userSettings: () => JSON.parse(readFileSync(`${userDataDir}/settings.json`, 'utf8')),
      write: (name, content) => writeFiles(folder, { [name]: content }),
      command: (title) => runCommand(ide.page, title),
      async restart(how = 'kill') {
        if (how === 'quit' && !ide.page.url().startsWith('codalus:')) await ide.page.goto('about:blank');
        await end(started, how);
        await ide.page.close();
        started = await start([]);
        ide.page = started.page;
        return ide.page;
      },
      async dropConnection() {
        test.skip(ide.page.url().startsWith('codalus:'), 'The desktop app has no connection that can drop.');
        await setOffline(true);
        return () => setOffline(false);
      },
    };
    return ide;
  }

  async function finish(): Promise<string[]> {
    // What a page says about its server going away is not the test's doing.
    const seen = [...problems];
    for (const context of prepared) context.removeAllListeners('weberror');
    problems.length = 0;
    await Promise.all([...running].map((started) => end(started, 'quit')));
    return [...seen, ...problems];
  }

  return { launch, finish };
}

/** `test('…', async ({ launch }) => …)`. An uncaught error in the page or the host, or a broken CSP, fails the test. */
export const test = base.extend<{ launch: (options?: LaunchOptions) => Promise<Ide> }>({
  launch: async ({ context }, use, { project }) => {
    const { electron } = project.metadata;
    test.skip(project.name === 'electron' && !electron, 'Electron is not installed, or there is no display.');
    const { launch, finish } = createLauncher(electron ? desktopDoor(electron) : browserDoor(context));
    await use(launch);
    expect(await finish(), 'uncaught errors').toEqual([]);
  },
});
