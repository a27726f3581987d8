import { app, type BrowserWindow } from 'electron';

const RETRY_MILLISECONDS = 50;
/** After so many, the page is taken to be stuck. */
const MOST_RETRIES = 60;

/**
 * The host keeps unsaved text, so closing asks nothing. The page objects only while its last edits are still on their
 * way there, and Electron then drops the close or the quit in silence. The result makes a window try again instead.
 */
export function createPatientClosing(): (window: BrowserWindow) => void {
  let isQuitting = false;
  app.on('before-quit', () => {
    isQuitting = true;
  });
  return (window) => {
    let attempts = 0;
    window.on('close', () => attempts++);
    window.webContents.on('will-prevent-unload', (event) => {
      // Here `preventDefault` means "go ahead". Before a reload, the page has waited by itself.
      if (attempts === 0 || attempts > MOST_RETRIES) event.preventDefault();
      else setTimeout(() => (isQuitting ? app.quit() : window.isDestroyed() || window.close()), RETRY_MILLISECONDS);
    });
  };
}
