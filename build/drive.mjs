import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { ensureBrowser } from './browser.mjs';
import { root } from './run.mjs';

/** Opens the built product with these arguments, and lends its page and its widget. */
export async function drive(args, use, scale = 1) {
  const dataDir = mkdtempSync(join(tmpdir(), 'widgetscope-'));
  const app = spawn(process.execPath, ['dist/node/cli.js', '--no-open', '--data-dir', dataDir, ...args], {
    cwd: root,
  });
  const address = once(app.stdout, 'data');
  const browser = await chromium.launch({
    executablePath: await ensureBrowser(),
    args: [`--force-device-scale-factor=${scale}`],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, deviceScaleFactor: scale });
    await page.goto(String((await address)[0]).trim());
    await use(
      page,
      page.getByRole('region', { name: 'Widget' }).frameLocator('iframe').frameLocator('iframe'),
    );
  } finally {
    await browser.close();
    app.kill();
    await once(app, 'close');
    rmSync(dataDir, { recursive: true });
  }
}
