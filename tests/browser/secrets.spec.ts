import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, OWN_LAUNCH, test } from '../support/inspector';
import { serverWith } from '../support/recordings';
import { base64, page as widgetPage, withTemplate } from '../support/widgets';

test('a password that was revealed before it was typed stays out of both kinds of recording, and a kept value stays in', async ({
  inspector,
  scene,
  page,
}) => {
  const script = `const inputs = {};
    const add = (name, parent) => parent.append(inputs[name] = Object.assign(document.createElement('input'), { type: 'password', name, ariaLabel: name }));
    const shadow = (mode) => document.body.appendChild(document.createElement('div')).attachShadow({ mode });
    add('keyed', document.body); add('swapped', document.body); add('open', shadow('open')); add('closed', shadow('closed'));
    inputs.declared = document.querySelector('section').shadowRoot.firstChild;
    button('Reveal', () => {
      for (const name of ['keyed', 'open', 'declared']) inputs[name].type = 'text';
      const plain = Object.assign(document.createElement('input'), { name: 'swapped', ariaLabel: 'swapped' });
      inputs.swapped.replaceWith(inputs.swapped = plain);
      inputs.closed.focus();
    });
    button('Send', () => call('deploy', { engine: 'postgres', words: Object.values(inputs).map(({ value }) => value.replace('&', '&amp;')) }));`;
  const body = `<section><template shadowrootmode="open"><input type=password aria-label=declared></template></section>
    <input aria-label=User><p>The key is k3y-Zq81-leak</p>`;
  const server = serverWith(script, { body });
  const [resource] = server.resources;
  Object.assign(resource, { blob: base64(resource.text), text: undefined });
  const [recorded, exported] = ['recorded', 'exported'].map((name) => join(scene.folder(), `${name}.jsonl`));
  const env = ['--env', 'DB_PASSWORD=postgres', '--env', 'API_KEY=k3y-Zq81-leak'];
  await inspector.show(server, '--record', recorded, '--consent', 'allow', ...env);

  const { widget } = inspector;
  // The page's keyboard reaches a closed shadow root only once that has the focus.
  await expect(async () => {
    await inspector.press('Reveal');
    await expect(widget.locator('div:focus-within')).toHaveCount(1, { timeout: 2000 });
  }).toPass({ timeout: 15_000 });
  await page.keyboard.type('Zq81&closed');
  for (const name of ['keyed', 'swapped', 'open', 'declared'])
    await widget.getByLabel(name).fill(`Zq81&${name}`);
  await widget.getByLabel('User').fill('annabel');
  await inspector.press('Send');
  await expect(inspector.output).toContainText('Zq81&amp;closed');
  await expect.poll(() => readFileSync(recorded, 'utf8')).toContain('deploy got');

  await inspector.button('Export a recording').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByText('Typed password')).toHaveCount(5);
  await expect(dialog).not.toContainText('Zq81');
  await inspector.button('Reveal API_KEY').click();
  await expect(dialog).toContainText('The key is k3y-Zq81-leak');
  await dialog.getByLabel('Keep DB_PASSWORD').check();
  const download = page.waitForEvent('download');
  await inspector.button('Export').click();
  await (await download).saveAs(exported);
  for (const path of [recorded, exported]) {
    const text = readFileSync(path, 'utf8');
    expect(text).not.toMatch(/Zq81|press [Zq]/);
    expect([text.includes('annabel'), text.includes('postgres')]).toEqual([true, path === exported]);
  }

  await inspector.open(exported);
  await expect(widget.getByText('The key is ••••••')).toBeVisible();
});

test(
  'a fixture shows what it leaves out, and opens while the server fails to start',
  OWN_LAUNCH,
  async ({ inspector, scene, page }) => {
    const script = `on['ui/notifications/tool-result'] = ({ structuredContent }) => show('has ' + structuredContent.answer); connect();`;
    const target = [
      '--env',
      'DB_PASSWORD=postgres',
      ...(await scene.scripted(withTemplate(widgetPage(script)))),
    ];
    const args = '{"team":"postgres-admins","token":"ETH","engine":"postgres","password":"hunter2"}';
    await inspector.open('--tool', 'show', '--args', args, ...target);
    await expect(inspector.output).toContainText('has 42');
    await inspector.button('Save as a fixture').click();
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Name').fill('Admins');
    await dialog.getByLabel('With the shown result').check();
    await expect(dialog).toContainText('{"team":"postgres-admins","token":"ETH"}');
    await dialog.getByLabel('Keep DB_PASSWORD').check();
    await expect(dialog).toContainText('{"team":"postgres-admins","token":"ETH","engine":"postgres"}');
    await inspector.button('Save').click();
    await expect(inspector.button('Admins')).toBeVisible();
    inspector.process.child.kill('SIGINT');
    await inspector.process.exited;

    // An earlier release saved neither the tool nor its template.
    const path = join(inspector.dataDir, 'fixtures.json');
    const [saved] = JSON.parse(readFileSync(path, 'utf8')).fixtures;
    const old = {
      serverKey: saved.serverKey,
      tool: 'older',
      name: 'Old',
      arguments: {},
      result: saved.result,
    };
    writeFileSync(path, JSON.stringify({ version: 1, fixtures: [saved, old] }));
    writeFileSync(scene.script, 'not JSON');
    await inspector.open(...target);
    await inspector.button('Admins').click();
    await expect(inspector.output).toContainText('has 42');
    await expect(inspector.region('Arguments')).toContainText('"engine": "postgres"');
    await inspector.button('Old').click();
    await expect(inspector.region('Arguments')).toContainText('was saved without its tool and template');
    await expect(inspector.fallback).toContainText('The fallback');
    expect(scene.callCount('show')).toBe(1);
  },
);
