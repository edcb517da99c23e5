import { _electron, expect, test } from '@playwright/test';
import { findElectronRuntime, hasDisplay } from '../../cli/electron-runtime';
import { isRunning, root, Scene } from '../support/scene';

const runtime = findElectronRuntime();
const obstacle = !runtime
  ? "Electron's runtime is not installed"
  : !hasDisplay()
    ? 'there is no display'
    : undefined;

test(`the real desktop app runs the demo's loop and ends its server${obstacle ? ` (skipped: ${obstacle})` : ''}`, async () => {
  test.skip(obstacle !== undefined && !process.env.WIDGETSCOPE_REQUIRE_ELECTRON, obstacle);
  expect(obstacle).toBeUndefined();
  const scene = new Scene();
  const app = await _electron.launch({
    executablePath: runtime,
    args: [root, '--demo', '--data-dir', scene.folder()],
  });
  let serverPid;
  try {
    const page = await app.firstWindow();
    const widget = page
      .getByRole('region', { name: 'Widget' })
      .locator('iframe')
      .contentFrame()
      .locator('iframe')
      .contentFrame();
    await widget.getByRole('button', { name: 'Redeploy' }).first().click();
    await page.getByRole('button', { name: 'Allow once' }).click();
    await expect(widget.getByRole('status')).toHaveText('Redeployed api 2.14.0.');
    expect(
      await widget.locator('body').evaluate(() => [typeof window.desktop, typeof window.require]),
    ).toEqual(['undefined', 'undefined']);

    await page.getByLabel('Filter messages').fill('connected');
    serverPid = Number(
      /process (\d+)/.exec(await page.getByRole('option', { name: /process \d+/ }).innerText())[1],
    );
    expect(isRunning(serverPid)).toBe(true);
  } finally {
    await app.close();
    await scene.end();
  }
  await expect.poll(() => isRunning(serverPid)).toBe(false);
});
