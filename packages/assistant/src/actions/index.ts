export { clearDiff } from '../diffs/summary.ts';
export { uncommitted } from '../diffs/uncommitted.ts';
export * from './action.ts';
export { fixProblem } from './fix.ts';
export { clearBranchDiff, commitMessage, messageIn, pullRequestText } from './git-messages.ts';
export * from './rewrite.ts';
export * from './run.ts';
