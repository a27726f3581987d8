export type { LaunchTools } from './adapter.ts';
export { createDebugger, type Debugger } from './debugger.ts';
export { ensureLaunchFile, launchFileOf, readConfigurations } from './launch-file.ts';
export { pathSpeller, requireTrust } from './plan.ts';
export { fileOf, stackLines } from './stack-text.ts';
