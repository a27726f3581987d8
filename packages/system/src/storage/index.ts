export * from './atomic-write.ts';
export * from './file-error.ts';
export * from './file-lock.ts';
export * from './locations.ts';
export * from './lookups.ts';
export * from './queue.ts';
export * from './state-file.ts';
export * from './walking.ts';
