import type { FileTarget } from '@codalus/protocol';
import type { Connection } from '../service.ts';

/** Gets the files named on a command line to one window. */
interface Launch {
  offer(files: FileTarget[]): void;
  /** Notes that this window now listens, and returns the files that were waiting for one. */
  windowStarted(connection: Connection): FileTarget[];
  windowCount(): number;
}

export function launchPart(): Launch {
  const waiting: FileTarget[] = [];
  const windows = new Set<Connection>();
  return {
    offer(files) {
      const newest = [...windows].at(-1);
      if (!newest) waiting.push(...files);
      else if (files.length > 0) newest.emit('window', 'openFiles', files);
    },
    windowStarted(connection) {
      windows.add(connection);
      connection.onClose(() => windows.delete(connection));
      return waiting.splice(0);
    },
    windowCount: () => windows.size,
  };
}
