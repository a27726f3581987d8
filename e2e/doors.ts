import { once } from 'node:events';
import { resolve } from 'node:path';
import { checkout, cleanEnvironment, serveCodalus } from '@codalus/testkit';
import { _electron, type BrowserContext, type Page } from '@playwright/test';

export interface StartOptions {
  /** Everything after `codalus` or `codalus serve`. */
  args: string[];
  env: Record<string, string>;
  noFolder: boolean;
  /** Runs before the workbench loads in any page of the context. */
  prepare(context: BrowserContext): Promise<void>;
}

export interface Started {
  page: Page;
  /** Ends Codalus, abruptly or as a user would, and returns what it wrote to stderr. */
  end(how: 'kill' | 'quit'): Promise<string>;
}

/** One way into the IDE. */
export type Door = (options: StartOptions) => Promise<Started>;

export function browserDoor(context: BrowserContext): Door {
  return async ({ args, env, noFolder, prepare }) => {
    await prepare(context);
    const [server, page] = await Promise.all([serveCodalus(args, { env }), context.newPage()]);
    const end: Started['end'] = async (how) => (await server.stop(how === 'kill' ? 'SIGKILL' : 'SIGTERM')).stderr;
    await page.goto(noFolder ? `${server.url}&folder=` : server.url).catch(async (error) => {
      await end('kill');
      throw error;
    });
    return { page, end };
  };
}

export const VIEWPORT = { width: 1440, height: 900 };

/** What Electron needs to reach the screen, which a clean environment lacks. */
const DISPLAY_VARIABLES = ['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_RUNTIME_DIR'];

export function desktopDoor(executablePath: string): Door {
  return async ({ args, env, prepare }) => {
    const display = Object.entries(process.env).filter(([name]) => DISPLAY_VARIABLES.includes(name));
    const app = await _electron.launch({
      executablePath,
      // On Windows, Playwright puts each argument in quotes, which a final backslash would escape.
      args: [resolve(checkout), ...args],
      env: cleanEnvironment({ ...Object.fromEntries(display as [string, string][]), ...env }),
    });
    const child = app.process();
    let stderr = '';
    child.stderr?.on('data', (text) => {
      stderr += text;
    });
    await prepare(app.context());
    const page = await app.firstWindow();
    await page.setViewportSize(VIEWPORT);
    // On Windows the child is a shell around the app.
    const pid = await app.evaluate(() => process.pid);
    return {
      page,
      async end(how) {
        if (how === 'quit') await app.close();
        else if (process.kill(pid, 'SIGKILL')) await once(child, 'exit');
        // The first page starts before `prepare` can listen to it.
        return stderr.replace(/^page: (?=.*Content Security Policy)/gm, 'codalus: ');
      },
    };
  };
}
