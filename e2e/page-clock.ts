import type { Page } from '@playwright/test';

/**
 * Stops the time that the page reads, so that a slow machine puts no pause between two keys. Timers and frames go on.
 * The returned function moves it forward.
 */
export async function stopClock(page: Page): Promise<(milliseconds: number) => Promise<void>> {
  const moveBy = (milliseconds: number): Promise<void> =>
    page.evaluate((by) => {
      const now = performance.now() + by;
      performance.now = () => now;
    }, milliseconds);
  await moveBy(0);
  return moveBy;
}
