export { whyAlwaysAsk } from './always-ask.ts';
export type { ApprovalOutcome } from './approvals.ts';
export { type Action, type AdvanceApproval, answerInAdvance, refusedByLevel, type Verdict } from './levels.ts';
export { obstacleToAgents } from './obstacle.ts';
export { type Approvals, createApprovals, type Permission } from './permissions.ts';
