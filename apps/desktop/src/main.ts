import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { createHostPool, type LaunchRequest } from '@codalus/host';
import { messageOf } from '@codalus/protocol';
import { statePath } from '@codalus/system';
import { app, dialog, protocol } from 'electron';
import { type Arguments, readArguments } from './arguments.ts';
import { installMenus } from './menu.ts';
import { desktopPlatform } from './platform.ts';
import { servePorts } from './ports.ts';
import { PAGE_SCHEME, servePage } from './session.ts';
import { createWindows } from './windows.ts';
import { serveZoom } from './zoom.ts';

/** Enough for a reload to find its host still there. */
const LINGER_MILLISECONDS = 5000;
/** An app that never ended would hold the instance lock, and so keep every later one from starting. */
const QUIT_MILLISECONDS = 15_000;

function report(error: unknown): void {
  console.error(`codalus: Unexpected error: ${(error instanceof Error && error.stack) || messageOf(error)}`);
}

/** Without this, a failed start would leave a process that has no window and holds the instance lock. */
function failToStart(error: unknown): void {
  console.error(`codalus: ${messageOf(error)}`);
  dialog.showErrorBox("Codalus couldn't start", messageOf(error));
  app.exit(1);
}

/** Resolves with the function that opens whatever a launch asks for. */
async function start(userDataDir: string): Promise<(request: LaunchRequest) => void> {
  const platform = desktopPlatform();
  const pool = createHostPool({ platform, userDataDir, lingerMilliseconds: LINGER_MILLISECONDS, onError: report });
  servePage();
  servePorts(pool);
  serveZoom();
  const windows = await createWindows(pool, userDataDir, report);
  const resume = (): void => windows.show({ files: [], trust: false });
  installMenus(resume);

  const flush = (): Promise<unknown> => Promise.allSettled([pool.dispose(), windows.saved()]);
  // `before-quit` can still be cancelled, and Windows announces a logout to windows only.
  app.on('will-quit', (event) => {
    event.preventDefault();
    void Promise.race([flush(), delay(QUIT_MILLISECONDS, 0, { ref: false })]).then(() => app.exit(0));
  });
  app.on('browser-window-created', (_, window) => window.on('session-end', () => void flush()));
  app.on('window-all-closed', () => process.platform === 'darwin' || app.quit());
  app.on('activate', (_, hasVisibleWindows) => hasVisibleWindows || resume());
  return windows.show;
}

/** Runs before `ready`, which Electron holds back until this module has been evaluated: nothing here may await it. */
function launch({ userDataDir, request }: Arguments): void {
  // The instance lock belongs to this folder, which also keeps Chromium's files apart from ours.
  const chromiumData = statePath(userDataDir, 'chromium');
  mkdirSync(chromiumData, { recursive: true, mode: 0o700 });
  app.setPath('userData', chromiumData);
  app.setPath('sessionData', chromiumData);
  // The first instance gets the request, because the arguments that Electron forwards may be reordered.
  if (!app.requestSingleInstanceLock(request)) {
    app.exit(0);
    return;
  }

  // The installer gives its shortcuts this name, and the taskbar matches windows to them by it.
  if (process.platform === 'win32') app.setAppUserModelId('dev.codalus.Codalus');
  protocol.registerSchemesAsPrivileged([
    { scheme: PAGE_SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ]);
  const started = app.whenReady().then(() => start(userDataDir));
  started.then((show) => show(request)).catch(failToStart);

  const showLater = (later: () => LaunchRequest): void => {
    started.then((show) => show(later())).catch((error) => dialog.showErrorBox('Codalus', messageOf(error)));
  };
  app.on('second-instance', (_event, _argv, _cwd, data) => showLater(() => data as LaunchRequest));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    showLater(() => readArguments(['--', path]).request);
  });
}

/** An AppImage has no path that the `codalus` command could be linked to, so `--cli ARGS` runs it from the inside. */
function runCommandLine(args: string[]): void {
  const { status, error } = spawnSync(`${process.resourcesPath}/bin/codalus`, args, { stdio: 'inherit' });
  if (error) report(error);
  app.exit(status ?? 1);
}

delete process.env.ELECTRON_RUN_AS_NODE;
process.on('uncaughtException', report);
try {
  const commandAt = process.env.APPIMAGE ? process.argv.indexOf('--cli') : -1;
  if (commandAt > 0) runCommandLine(process.argv.slice(commandAt + 1));
  else launch(readArguments(process.argv.slice(1), process.defaultApp));
} catch (error) {
  failToStart(error);
}
