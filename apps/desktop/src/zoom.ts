import { ipcMain } from 'electron';
import { ZOOM } from './channels.ts';
import { workbenchFrame } from './ports.ts';

/** Each level is a fifth larger: from 58% to 249%. */
const [SMALLEST, LARGEST] = [-3, 5];

/** Takes the place of a browser's zoom. Chromium shares the level among the windows, and remembers it. */
export function serveZoom(): void {
  ipcMain.on(ZOOM, (event, step: number) => {
    if (!workbenchFrame(event)) return;
    const level = step ? event.sender.getZoomLevel() + step / 2 : 0;
    event.sender.setZoomLevel(Math.max(SMALLEST, Math.min(LARGEST, level)));
  });
}
