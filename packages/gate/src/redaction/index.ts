export { findSecrets, type RedactOptions } from './find.ts';
export { indexKnownSecrets, type KnownSecrets } from './known.ts';
export {
  holdsPlaceholder,
  type Redacted,
  type RedactedSpan,
  redact,
  sliceRedacted,
  toRealRange,
  toRedactedRange,
} from './redact.ts';
export { type Restored, restoreSecrets, type ViewEdit } from './restore.ts';
export { knownSecretsIn } from './secret-files.ts';
export { hiddenLines, PLACEHOLDER, type SecretKind, type Span, type TextRange } from './spans.ts';
