export { type Broker, type Change, type ChangeResult, createBroker, type Preview, type Proposal } from './broker.ts';
export { createCheckpoints } from './checkpoints/checkpoints.ts';
export type { ChangeHistory, Checkpoints, TurnKey } from './checkpoints/types.ts';
export { fitInto, indentationLevel, indentOf } from './code-block/indentation.ts';
export {
  type BlockOrigin,
  type Placement,
  placeCodeBlock,
  type SeenFile,
  type SeenSelection,
} from './code-block/placement.ts';
export * from './commands/index.ts';
export { checkEach, type FileVersion } from './edits/admission.ts';
export type { AppliedFile } from './edits/application.ts';
export type { Operation } from './edits/preparation.ts';
export { countLines, lineEdits, unifiedDiff } from './lines.ts';
export * from './permissions/index.ts';
export { followRange, onlyPlaceOf, type Range, rangeOfLines } from './ranges.ts';
export { createReviews, type Outcome, type Reviews } from './reviews.ts';
export { reachWarning } from './warnings.ts';
