import { chromium } from 'playwright-core';
import { inject } from 'vitest';
import { parseInvocation } from '../servers/bundled/product.js';
import { root, Scene } from './scene';
import { Unattended } from './unattended';
import { test as base } from './workspace';

/** Starts a driver on the shared browser. It ends with the scene. */
export async function startUnattended(scene) {
  const browser = await chromium.connect(inject('browserAddress'));
  scene.cleanUps.push(() => browser.close());
  return Unattended.start(scene, browser);
}

const forFile = (start) => [
  // oxlint-disable-next-line no-empty-pattern -- Vitest reads a fixture's dependencies from this pattern
  async ({}, use) => {
    const scene = new Scene();
    await use(await start(scene));
    await scene.end();
  },
  { scope: 'file' },
];

export const test = base.extend({ unattended: forFile(startUnattended) });

/** For a file that takes no picture and touches no widget, which is quicker without Playwright. */
export const handsOffTest = base.extend({ unattended: forFile((scene) => Unattended.start(scene)) });

/** Connects the driver to a script for `scripted.mjs`. */
export async function connect({ scene, driver }, script) {
  return driver.connect(parseInvocation(await scene.scripted(script), root).request);
}

/** Adds a variant of the `spec` profile, and returns its id. */
export function addHost({ driver }, facts) {
  const { workspace } = driver.backend;
  const id = Object.keys(facts).join('-').toLowerCase();
  workspace.hosts.add({ ...workspace.profileOf('spec'), ...facts, id });
  return id;
}

export async function press(run, name) {
  const [, ref] = new RegExp(`"${name}".*?\\[ref=(\\w+)\\]`).exec(await run.controls());
  await run.act({ ref, action: 'click' });
}

export const textOf = async (run) => (await run.text()).join(' ');
