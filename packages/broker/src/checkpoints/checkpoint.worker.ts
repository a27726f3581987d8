import { parentPort } from 'node:worker_threads';
import { listFolders } from './list-folders.ts';
import { type ReadOrder, readFiles } from './read-files.ts';

parentPort?.on('message', async (order: string[] | ReadOrder) =>
  parentPort?.postMessage(Array.isArray(order) ? await listFolders(order) : readFiles(order)),
);
