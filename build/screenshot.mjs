// Retakes docs/screenshot.png from the built product.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { ensureBrowser } from './browser.mjs';
import { root } from './run.mjs';

const dataDir = mkdtempSync(join(tmpdir(), 'widgetscope-'));
const app = spawn(process.execPath, [
  join(root, 'dist/node/cli.js'),
  '--demo',
  '--no-open',
  '--data-dir',
  dataDir,
]);
const browser = await chromium.launch({
  executablePath: await ensureBrowser(),
  args: ['--force-device-scale-factor=1.5'],
});
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, deviceScaleFactor: 1.5 });
  await page.goto(String((await once(app.stdout, 'data'))[0]).trim());
  const widget = page.getByRole('region', { name: 'Widget' }).frameLocator('iframe').frameLocator('iframe');
  await widget.getByRole('button', { name: 'Redeploy' }).nth(1).click();
  await page.getByRole('button', { name: 'Allow once' }).click();
  await page.getByRole('option', { name: /server → host.*Redeployed/ }).click();
  await page
    .locator('.view-lines')
    .getByText(/^"Redeployed.*"$/)
    .waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(root, 'docs/screenshot.png') });
} finally {
  await browser.close();
  app.kill();
  rmSync(dataDir, { recursive: true });
}
