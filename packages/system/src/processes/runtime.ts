import { resolve } from 'node:path';
import { toContractPath } from '../storage/locations.ts';

/** What a sandbox must show for the Node that Codalus runs on to start. */
export function runtimeFiles(): string {
  // Electron's libraries lie beside its program, or on macOS beside that program's folder.
  const levelsUp = process.platform === 'darwin' ? '../..' : '..';
  return toContractPath(process.versions.electron ? resolve(process.execPath, levelsUp) : process.execPath);
}
