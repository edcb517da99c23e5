import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['**/*.test.ts'],
    globalSetup: './tests/support/bundle-servers.mjs',
    // Loading the real `electron` module under Node would start a download.
    env: { ELECTRON_OVERRIDE_DIST_PATH: 'no-runtime' },
    // These tests spend much of their time waiting for widgets to come to rest.
    maxWorkers: 3,
    testTimeout: 30_000,
    expect: { poll: { timeout: 10_000, interval: 20 } },
    reporters: ['default', ['json', { outputFile: 'test-results/vitest.json' }]],
  },
});
