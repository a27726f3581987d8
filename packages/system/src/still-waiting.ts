const MOMENT_MILLISECONDS = 200;

/** For work that only saves time later, and so pays only once a wait has turned out long. Its failure is ignored. */
export function ifStillWaiting(signal: AbortSignal, work: () => Promise<unknown>): void {
  setTimeout(() => signal.aborted || work().catch(() => {}), MOMENT_MILLISECONDS).unref();
}
