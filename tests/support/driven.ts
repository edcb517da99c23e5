import { chromium } from 'playwright-core';
import { inject } from 'vitest';
import { Scene } from './scene';
import { Unattended } from './unattended';
import { test as base } from './workspace';

/** Starts a driver on the shared browser. It ends with the scene. */
export async function startUnattended(scene) {
  const browser = await chromium.connect(inject('browserAddress'));
  scene.cleanUps.push(() => browser.close());
  return Unattended.start(scene, browser);
}

export const test = base.extend({
  unattended: [
    // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's dependencies from this pattern
    async ({}, use) => {
      const scene = new Scene();
      await use(await startUnattended(scene));
      await scene.end();
    },
    { scope: 'file' },
  ],
});
