import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startAuthorizing } from '../servers/authorizing.mjs';
import { expect, OWN_LAUNCH, test } from '../support/inspector';
import { page as widgetPage, withTemplate } from '../support/widgets';

test(
  'an imported server asks for its input, keeps it out of the log and the clipboard, and keeps a consent until it is revoked',
  OWN_LAUNCH,
  async ({ inspector, scene, page }) => {
    const widget = widgetPage(
      `button('Leak', async () => (await request('tools/call', { name: 'leak' })).content[0].text); connect();`,
    );
    const [, command, ...args] = await scene.scripted(
      withTemplate(widget, { tools: [{ name: 'leak', behaviour: 'leak' }] }),
    );
    const file = join(scene.folder(), 'mcp.json');
    const inputs = [{ id: 'key', description: 'Board key', password: true }];
    writeFileSync(
      file,
      JSON.stringify({
        inputs,
        servers: {
          board: { command, args, env: { API_KEY: '${input:key}' } },
          broken: {},
          off: { command, disabled: true },
        },
      }),
    );

    await inspector.open();
    await inspector.button('Import…').click();
    await page.getByLabel('Config file').fill(`${file}.missing`);
    await inspector.button('Read').click();
    await expect(page.getByRole('alert')).toContainText('There is no such file.');
    await page.locator('input[type=file]').setInputFiles(file);
    await expect(page.getByRole('dialog')).toContainText('"broken" was left out.');
    await expect(page.getByRole('checkbox', { name: /^off.*disabled/ })).not.toBeChecked();
    await inspector.button('Import 1 server').click();
    await page
      .getByRole('group', { name: 'Saved' })
      .getByRole('button', { name: /^board/ })
      .click();
    await page.getByLabel('Board key').fill('t0ps3cret');
    await page.keyboard.press('Enter');

    await inspector.run('show');
    await inspector.press('Leak');
    await inspector.button('Always allow').click();
    await expect(inspector.output).toContainText('The key is t0ps3cret');
    await (await inspector.find('The key is')).first().click();
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await expect(inspector.log.locator('.view-lines')).toContainText('••••••');
    await expect(inspector.log).not.toContainText('t0ps3cret');
    await inspector.button('Copy message').click();
    await expect
      .poll(() => page.evaluate(() => navigator.clipboard.readText()))
      .toContain('The key is ••••••');

    await inspector.button('Remove server').click();
    await inspector.button('Edit board').click();
    await inspector.button('Forget this saved server').click();
    await expect(page.getByRole('group', { name: 'Saved' })).toContainText('Name a server to save it');
    await page.reload();
    await inspector.button('Undo forgetting board').click();
    await expect(inspector.button('Undo forgetting board')).toBeHidden();
    await inspector.button('Edit board').click();
    await inspector.button('Revoke leak').click();
    await expect(page.getByRole('group', { name: 'Standing consents' })).toContainText('None.');
  },
);

test('signing in goes through the browser, and signing out disconnects', async ({
  inspector,
  scene,
  page,
}) => {
  const { url } = await startAuthorizing(scene);
  await inspector.open('--tool', 'whoami', url);
  const opened = page.context().waitForEvent('page');
  await inspector.button('Sign in').click();
  await expect((await opened).locator('body')).toContainText('go back to Widgetscope');
  await page.bringToFront();
  await expect(inspector.fallback).toContainText('Call 1');
  await expect(await inspector.find('oauth token')).toHaveCount(1);
  await inspector.button('Sign out').click();
  await inspector.button('Reconnect').click();
  await expect(inspector.button('Sign in')).toBeVisible();
});

test('a tool’s result offers a sign-in, and Recent brings the server back signed in, with its settings', async ({
  inspector,
  scene,
  page,
}) => {
  const { url, state } = await startAuthorizing(scene, { isPublic: true });
  await inspector.open('--tool', 'publish', '--header', 'X-Team: web', url);
  await expect(page.getByRole('status').filter({ hasText: 'with the scope publish' })).toBeVisible();
  const opened = page.context().waitForEvent('page');
  await inspector.button('Sign in').click();
  await expect((await opened).locator('body')).toContainText('go back to Widgetscope');
  await page.bringToFront();
  await expect(inspector.button('Sign out')).toBeVisible();
  await expect(inspector.button('Sign in')).toBeHidden();

  await inspector.button('Remove server').click();
  await page.getByRole('group', { name: 'Recent' }).getByRole('button', { name: url }).click();
  await inspector.run('publish');
  await expect(inspector.fallback).toContainText('Published');
  expect(state.publishes).toBe(2);
  await inspector.button('Edit server').click();
  await expect(page.getByLabel('Headers, for a URL')).toHaveValue('X-Team: web');
});

test('prompts and resource templates are listed and fetched', async ({ inspector, scene, page }) => {
  await inspector.open(
    ...(await scene.scripted({ resources: [{ uri: 'doc://a%20b', text: 'The document' }] })),
  );
  await page.getByRole('tab', { name: 'Prompts' }).click();
  await page.getByRole('option', { name: 'a_prompt' }).click();
  await page.getByLabel('topic (required)').fill('<b>otters</b>');
  await inspector.button('Get').click();
  await expect(page.getByRole('dialog')).toContainText('userTell me about <b>otters</b>');
  await inspector.button('Close').click();

  await page.getByRole('tab', { name: 'Resources' }).click();
  await page.getByRole('option', { name: 'doc://{id}' }).click();
  await page.getByRole('dialog').getByLabel('id').fill('a b');
  await inspector.button('Read').click();
  await expect(page.getByRole('dialog')).toContainText('The document');
});
