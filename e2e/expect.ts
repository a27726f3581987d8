import { expect as base } from '@playwright/test';

/** Playwright's own gives up when `read` throws, as it does for a file that isn't there yet. This one reads again. */
const poll: typeof base.poll = (read, options) =>
  base.poll(async () => {
    let value!: Awaited<ReturnType<typeof read>>;
    await base(async () => {
      value = await read();
    }).toPass({ timeout: (typeof options === 'object' && options.timeout) || 9000, intervals: [20] });
    return value;
  }, options);

export const expect = new Proxy(base, { get: (target, key) => (key === 'poll' ? poll : Reflect.get(target, key)) });
