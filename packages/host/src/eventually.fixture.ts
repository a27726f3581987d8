import { vi } from 'vitest';

/** Tries `check` until it passes. It gives up shortly before the test would, so that the failure shows what was wrong. */
export function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 25_000, interval: 10 });
}
