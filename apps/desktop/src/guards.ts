import { type BrowserWindow, dialog, shell } from 'electron';
import { folderOf, isPage } from './session.ts';

function isLink(address: string): boolean {
  return URL.canParse(address) && ['http:', 'https:', 'mailto:'].includes(new URL(address).protocol);
}

/** A window shows the workbench and nothing else. */
export function confine(
  { webContents }: BrowserWindow,
  openWindow: (folder: string | undefined) => void,
  report: (error: unknown) => void,
): void {
  webContents.setWindowOpenHandler(({ url }) => {
    if (isPage(url)) openWindow(folderOf(url));
    else if (isLink(url)) shell.openExternal(new URL(url).href).catch(report);
    return { action: 'deny' };
  });
  webContents.on('will-navigate', (event) => isPage(event.url) || event.preventDefault());
}

/** A blank window gives no clue by itself. */
export function explainFailures(window: BrowserWindow, report: (error: unknown) => void): void {
  const { webContents } = window;
  webContents.on('preload-error', (_event, _path, error) => report(error));
  webContents.on('did-fail-load', (_event, _code, description, url) => console.error(`${url}: ${description}`));
  webContents.on('console-message', ({ level, message }) => level === 'error' && console.error(`page: ${message}`));
  webContents.on('render-process-gone', async (_event, { reason }) => {
    if (reason === 'clean-exit' || window.isDestroyed()) return;
    report(`The window's process ended (${reason}).`);
    const { response } = await dialog.showMessageBox(window, {
      type: 'error',
      message: 'This window stopped working.',
      detail: 'Your unsaved text is kept.',
      buttons: ['Reload', 'Close'],
    });
    if (response === 0) webContents.reload();
    else window.close();
  });
}
