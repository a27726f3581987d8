import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { HostPool, LaunchRequest } from '@codalus/host';
import { isInside } from '@codalus/protocol';
import { type StateFormat, stateFile, statePath } from '@codalus/system';
import { app, BrowserWindow, nativeTheme } from 'electron';
import * as z from 'zod';
import { createPatientClosing } from './closing.ts';
import { confine, explainFailures } from './guards.ts';
import { addTextMenu } from './menu.ts';
import { folderOf, pageUrl } from './session.ts';

export interface Windows {
  /** Brings up the window that suits the request, or a new one, and opens its files there. */
  show(request: LaunchRequest): void;
  /** Resolves once the last closed window has been noted for the next start. */
  saved(): Promise<unknown>;
}

const lastWindow = z.object({ folder: z.string().optional(), width: z.int(), height: z.int(), maximized: z.boolean() });

const lastWindowFormat: StateFormat<z.infer<typeof lastWindow>> = {
  version: 1,
  schema: lastWindow,
  empty: { width: 1360, height: 860, maximized: false },
};

export async function createWindows(
  pool: HostPool,
  userDataDir: string,
  report: (error: unknown) => void,
): Promise<Windows> {
  const stored = stateFile(statePath(userDataDir, 'last-window.json'), lastWindowFormat);
  let last = await stored.read();
  let saving: Promise<unknown> = Promise.resolve();
  /** Each window's folder, the most recently focused last. */
  const folders = new Map<BrowserWindow, string | undefined>();

  const closePatiently = createPatientClosing();

  function track(window: BrowserWindow, folder: string | undefined): void {
    folders.set(window, folder);
    window.webContents.on('did-navigate', (_, url) => folders.set(window, folderOf(url)));
    window.on('focus', () => {
      const current = folders.get(window);
      if (folders.delete(window)) folders.set(window, current);
    });
    window.on('close', () => {
      const { width, height } = window.getNormalBounds();
      last = { folder: folders.get(window), width, height, maximized: window.isMaximized() };
      saving = stored.update(() => last).catch(report);
    });
    window.on('closed', () => folders.delete(window));
  }

  function open(folder: string | undefined): void {
    const window = new BrowserWindow({
      width: last.width,
      height: last.height,
      minWidth: 640,
      minHeight: 400,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181d' : '#f5f6f8',
      icon: join(app.getAppPath(), 'resources/icon.png'),
      webPreferences: {
        preload: join(app.getAppPath(), 'apps/desktop/dist/preload.cjs'),
        contextIsolation: true,
        sandbox: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    });
    if (last.maximized) window.maximize();
    track(window, folder);
    closePatiently(window);
    confine(window, open, report);
    explainFailures(window, report);
    addTextMenu(window);
    // A failure also arrives as `did-fail-load`.
    window.loadURL(pageUrl(folder)).catch(() => {});
  }

  function windowFor({ folder, files: [file] }: LaunchRequest): BrowserWindow | undefined {
    const candidates = [...folders].reverse();
    if (folder) return candidates.find(([, shown]) => shown === folder)?.[0];
    return (candidates.find(([, shown]) => shown && file && isInside(shown, file.path)) ?? candidates[0])?.[0];
  }

  return {
    show(request) {
      const window = windowFor(request);
      const resumed = request.files.length === 0 && last.folder && existsSync(last.folder) ? last.folder : undefined;
      const folder = window ? folders.get(window) : (request.folder ?? resumed);
      // Trust goes only to a folder that the command line itself named.
      pool.launch({ folder, files: request.files, trust: request.trust && folder === request.folder });
      // Otherwise macOS leaves the app behind the terminal that asked for it.
      if (process.platform === 'darwin') app.focus({ steal: true });
      if (!window) return open(folder);
      if (window.isMinimized()) window.restore();
      window.focus();
    },
    saved: () => saving,
  };
}
