import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from '@playwright/test';
import { electronPackage, hasDisplay, installedElectron } from './apps/cli/src/desktop/electron.ts';
import { VIEWPORT } from './e2e/doors.ts';
import { CHROMIUM_FLAGS, chromiumOnPath } from './packages/testkit/src/browser.ts';

const real = process.env.CODALUS_REAL_TESTS === '1';
const root = fileURLToPath(new URL('.', import.meta.url));
const electron = hasDisplay() ? installedElectron(electronPackage(root)) : undefined;

export default defineConfig({
  testDir: 'e2e',
  testMatch: real ? '*.real.ts' : '*.spec.ts',
  globalSetup: './e2e/setup.ts',
  fullyParallel: !real,
  workers: real ? 1 : Math.max(2, availableParallelism() >> 1),
  timeout: real ? 900_000 : 60_000,
  expect: { timeout: 10_000 },
  reporter: 'list',
  use: {
    viewport: VIEWPORT,
    actionTimeout: 15_000,
    screenshot: 'only-on-failure',
    permissions: ['clipboard-read', 'clipboard-write'],
    launchOptions: { executablePath: chromiumOnPath(), args: CHROMIUM_FLAGS },
  },
  projects: [
    { name: 'browser' },
    // Without the binary, one file stands for the whole project and reports it as skipped.
    { name: 'electron', metadata: { electron }, ...(!electron && { testMatch: real ? [] : 'doors.spec.ts' }) },
  ],
});
