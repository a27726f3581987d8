import { parentPort } from 'node:worker_threads';
import { type CopyOrder, copyFiles } from './copy-files.ts';

parentPort?.on('message', (order: CopyOrder) => parentPort?.postMessage(copyFiles(order)));
