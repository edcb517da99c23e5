import { join } from 'node:path';
import axe from 'axe-core';
import { expect, test } from '../support/inspector';
import { example, root } from '../support/scene';

/** Runs axe on the page as it stands, and its colour rules again in the dark theme. Widgets' own frames are their authors' to check. */
async function expectAccessible(page, state) {
  await page.evaluate(`window.axe ?? (() => { ${axe.source} })(), undefined`);
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toHaveCSS('color-scheme', colorScheme);
    const faults = await page.evaluate(async (onlyColours) => {
      const { violations } = await window.axe.run(document.querySelector('dialog[open]') ?? document, {
        iframes: false,
        // `region` is slow, and what it finds is never serious.
        ...(onlyColours
          ? { runOnly: ['color-contrast', 'link-in-text-block'] }
          : { rules: { region: { enabled: false } } }),
        resultTypes: ['violations'],
        selectors: false,
      });
      return violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }) =>
          nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
        );
    }, colorScheme === 'dark');
    expect.soft(faults, `${state}, ${colorScheme}`).toEqual([]);
  }
}

test.afterEach(({ page }) => page.emulateMedia({ colorScheme: null }));

test('axe finds nothing serious in the welcome page, the dialogs and a loop', async ({ inspector, page }) => {
  await inspector.open();
  await page.getByLabel('URL or command').waitFor();
  await expectAccessible(page, 'welcome');
  await inspector.command('Example: Deploy panel');
  await inspector.widget.getByRole('button', { name: 'Redeploy' }).first().click();
  await expect(inspector.button('Allow once')).toBeEnabled();
  await inspector.rows.filter({ hasText: 'tools/call' }).last().click();
  await inspector.log.locator('.view-line').first().waitFor();
  await expectAccessible(page, 'consent and a message');
  for (const command of ['Add a server', 'Import servers', undefined]) {
    await (command ? inspector.command(command) : page.keyboard.press('ControlOrMeta+K'));
    await page.getByRole('dialog').waitFor();
    await expectAccessible(page, command ?? 'palette');
    await page.keyboard.press('Escape');
  }
});

test('axe finds nothing serious in the tabs around a broken widget and a recording', async ({
  inspector,
  page,
}) => {
  await inspector.open('--tool', 'undeclared_script', '--', process.execPath, example('broken-widgets'));
  await expect(inspector.widgetPane.getByRole('alert')).toContainText('CSP');
  for (const tabs of [
    ['Problems', 'Data'],
    ['What if', 'Template'],
    ['Mocks', 'State'],
  ]) {
    for (const name of tabs) await page.getByRole('tab', { name }).click();
    await expectAccessible(page, tabs.join(' and '));
  }
  await inspector.open(join(root, 'examples', 'deploy-panel', 'recording.jsonl'));
  await inspector.region('Steps').waitFor();
  await inspector.button('System theme').click();
  await expectAccessible(page, 'recording');
});
