// Retakes docs/screenshot.png from the built product.
import { join } from 'node:path';
import { drive } from './drive.mjs';
import { root } from './run.mjs';

async function photograph(page, widget) {
  await widget.getByRole('button', { name: 'Redeploy' }).nth(1).click();
  await page.getByRole('button', { name: 'Allow once' }).click();
  await page.getByRole('option', { name: /server → host.*Redeployed/ }).click();
  await page
    .locator('.view-lines')
    .getByText(/^"Redeployed.*"$/)
    .waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(root, 'docs/screenshot.png') });
}

await drive(['--demo'], photograph, 1.5);
