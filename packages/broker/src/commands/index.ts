export { type Commands, createCommands } from './commands.ts';
export type { Delegated, Delegation } from './delegated.ts';
export type { TerminalName } from './session.ts';
export type { CommandCall, CommandResult, CommandSources, CommandStatus, Job, Judge } from './types.ts';
export { offerWaitingRules } from './waiting-rules.ts';
