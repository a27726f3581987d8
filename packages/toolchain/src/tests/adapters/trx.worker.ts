import { parentPort, workerData } from 'node:worker_threads';
import { readTrx } from './trx.ts';

parentPort?.postMessage(readTrx(workerData as string));
