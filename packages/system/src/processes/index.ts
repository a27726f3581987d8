export * from './bounded-text.ts';
export { type Exit, locateProgram } from './child.ts';
export * from './command.ts';
export { type Environment, type EnvironmentChanges, pathFolders, withChanges } from './environment.ts';
export { endTree } from './process-tree.ts';
export * from './processes.ts';
export type { RunOptions, RunResult } from './run.ts';
export * from './runtime.ts';
export * from './worker.ts';
