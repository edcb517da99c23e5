import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, OWN_LAUNCH, test } from '../support/inspector';
import { exportRecording, panel, redeploy, serverWith } from '../support/recordings';
import { root } from '../support/scene';

const CHECKLIST = join(root, 'examples', 'release-checklist', 'recording.jsonl');

test(
  'a recording that was cut short opens with no server, and its widget is answered from it',
  OWN_LAUNCH,
  async ({ inspector, scene, page }) => {
    const path = join(scene.folder(), 'bug.jsonl');
    await inspector.show(
      panel({
        also: `console.error('Wobbly'); fetch('http://127.0.0.1:${await scene.freePort()}/').catch(() => {});`,
      }),
      '--record',
      path,
      '--consent',
      'allow',
      '--env',
      'API_KEY=sk-very-secret',
    );
    await redeploy(inspector, 'search');
    await expect.poll(() => readFileSync(path, 'utf8')).toContain('"added\\":[\\"Done with search');
    inspector.process.child.kill('SIGKILL');
    await inspector.process.exited;
    writeFileSync(path, `${readFileSync(path, 'utf8')}{"type":"event","id":"half`);
    expect(readFileSync(path, 'utf8')).not.toContain('sk-very-secret');

    await inspector.open(path);
    await expect(page.getByText('bug.jsonl was cut short')).toBeVisible();
    await expect(inspector.fallback).toContainText('The fallback');
    await expect(inspector.button('Run')).toBeDisabled();
    await redeploy(inspector, 'search');
    await inspector.widget.getByRole('button').first().click();
    await expect((await inspector.find('never recorded')).first()).toContainText('deploy {"service":"api"}');
    await page.getByRole('tab', { name: /Problems/ }).click();
    await expect(inspector.region('Problems')).toContainText('is not in connectDomains');
    expect([scene.callCount('show'), scene.callCount('deploy')]).toEqual([1, 1]);
  },
);

test('a recording’s widget has no network until the user allows it', async ({ inspector, scene, page }) => {
  const { origin, hits } = await scene.listen((_request, response) =>
    response.writeHead(200, { 'Access-Control-Allow-Origin': '*' }).end('pong'),
  );
  const script = `button('Ping', () => fetch('${origin}/ping').then((response) => response.text()));`;
  const csp = { connectDomains: [origin], resourceDomains: [origin] };
  await inspector.show(
    serverWith(script, { body: `<img src="${origin}/logo.png">`, resource: { _meta: { ui: { csp } } } }),
  );
  await inspector.press('Ping');
  const path = await exportRecording(inspector, 'pong');
  hits.length = 0;

  await inspector.open(path);
  await inspector.press('Ping');
  await expect(inspector.output).toContainText('failed');
  await expect(page.getByText('The widget wants the network')).toBeVisible();
  expect(hits).toEqual([]);

  await inspector.button('Allow network').click();
  await expect.poll(() => hits).toContain('/logo.png');
  await inspector.press('Ping');
  await expect(inspector.output).toContainText('pong');
});

test('selecting a step brings the widget to that point, and shows its chain', async ({ inspector, page }) => {
  await inspector.open();
  await inspector.button('Open a recording…').click();
  await page.getByRole('dialog').locator('[type=file]').setInputFiles(CHECKLIST);
  const steps = inspector.region('Steps').getByRole('option');
  const { widget } = inspector;
  await expect(widget.getByText('3 of 3 done')).toBeVisible();

  await steps.nth(2).click();
  await expect(widget.getByRole('status')).toContainText('Still to do');
  await expect(widget.getByText('1 of 3 done')).toBeVisible();
  await expect(inspector.rows.first()).toContainText('button "Sign off"');
  await expect(inspector.log).not.toContainText('Tests pass on main"}');
  await expect(inspector.log).not.toContainText('signed off');

  await steps.nth(5).click();
  await expect(widget.getByRole('status')).toHaveText('4.2.0 is signed off.');
  await expect(inspector.log).toContainText('4.2.0 is signed off.');
  await page.keyboard.press('Home');
  await expect(widget.getByText('0 of 3 done')).toBeVisible();
  await inspector.button('Step 1').click();
  await expect(await inspector.find('signed off')).not.toHaveCount(0);
});

test('a dropped file opens, or is refused with the reason', async ({ inspector, page }) => {
  async function drop(name, content) {
    const dataTransfer = await page.evaluateHandle(
      ([fileName, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([bytes], fileName));
        return transfer;
      },
      [name, content],
    );
    await page.dispatchEvent('main', 'dragover', { dataTransfer });
    await page.getByText('Drop a recording to open it').dispatchEvent('drop', { dataTransfer });
  }
  await inspector.open();
  await drop('notes.txt', 'Buy milk');
  await expect(page.getByRole('alert')).toHaveText('notes.txt: It is not a Widgetscope recording.');
  await drop('loop.jsonl', readFileSync(CHECKLIST, 'utf8'));
  await expect(inspector.widget.getByText('3 of 3 done')).toBeVisible();
  await expect(page.getByRole('dialog')).toHaveCount(0);
});
