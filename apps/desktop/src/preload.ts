// Runs sandboxed: it may require `electron` and nothing else, and has no Node globals.
// It exposes nothing to the page. Ports can't cross the context bridge, so all goes by `window.postMessage`.
import { ipcRenderer } from 'electron';
import { COMMAND, CONNECT, MENU, PORT, ZOOM } from './channels.ts';

/** The little that is used of the page's window. The rest of this app compiles without the DOM's types. */
declare const window: {
  addEventListener(
    type: 'message',
    listener: (event: { source: unknown; data?: { type?: unknown; menus?: unknown; step?: unknown } }) => void,
  ): void;
  postMessage(message: unknown, targetOrigin: string, transfer?: unknown[]): void;
};

window.addEventListener('message', ({ source, data }) => {
  if (source !== window) return;
  if (data?.type === CONNECT) ipcRenderer.send(CONNECT);
  if (data?.type === MENU) ipcRenderer.send(MENU, data.menus);
  if (data?.type === ZOOM) ipcRenderer.send(ZOOM, data.step);
});

ipcRenderer.on(PORT, ({ ports }) => window.postMessage({ type: PORT }, '*', ports));
ipcRenderer.on(COMMAND, (_, command) => window.postMessage({ type: COMMAND, command }, '*'));
