import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { DrivenWidget } from '../../driver/recorded-input';
import { expect, OWN_LAUNCH, test } from '../support/inspector';
import { isRunning, testServer } from '../support/scene';
import { hanging, page, withTemplate } from '../support/widgets';
import { withRepeats } from '../support/repeats';

/** Opens the hostile server beside the demo, with the backend's heap capped. */
async function openCapped(inspector, mode) {
  const { scene } = inspector;
  const [first, command, ...args] = await scene.target(mode, [testServer('hostile'), mode]);
  const target =
    first === '--'
      ? { transport: 'stdio', command, args, env: {}, cwd: scene.folder() }
      : { transport: 'http', url: first, headers: {} };
  inspector.dataDir = scene.folder();
  inspector.nodeFlags = ['--max-old-space-size=256'];
  const saved = {
    name: 'hostile',
    target,
    timeoutSeconds: inspector.timeoutSeconds ?? 60,
    announceUi: true,
    alwaysAllowed: [],
  };
  writeFileSync(join(inspector.dataDir, 'servers.json'), JSON.stringify({ version: 1, servers: [saved] }));
  await inspector.open('--server', 'hostile');
}

/** Another server's widget still answers a click, and the backend's memory has stayed within bounds. */
async function expectToCarryOn(inspector) {
  await inspector.command('Example: Deploy panel');
  await expect(inspector.widget.getByText('Production')).toBeVisible();
  await expect(inspector.region('Runs').getByRole('option').first()).toContainText('on Deploy panel');
  await expect(inspector.widgetPane).toContainText(/ · show_deploy_panel · /);
  if (process.platform !== 'linux') return;
  const [, peakKb] = /VmHWM:\s+(\d+)/.exec(
    readFileSync(`/proc/${inspector.process.child.pid}/status`, 'utf8'),
  );
  expect(peakKb / 1000).toBeLessThan(700);
}

// tests/backend/broken-answers.test.ts has HTTP, and lists that never end.
for (const mode of withRepeats(['stdio'], ['http'])) {
  test(`over ${mode}, each kind of broken answer is named`, OWN_LAUNCH, async ({ inspector }) => {
    inspector.timeoutSeconds = 2;
    await openCapped(inspector, mode);
    await inspector.run('garbage');
    await expect(inspector.fallback).toContainText('survived');
    await expect(inspector.rows.filter({ hasText: 'not JSON-RPC' })).toContainText('\\u001b[2J{]');
    for (const tool of ['silent', 'wrong_id', 'half']) await inspector.run(tool);
    await expect(inspector.widgetPane).toContainText(
      `half failed. No answer or progress from the server for 2 s.${mode === 'stdio' ? ' Its last message has no line break' : ''}`,
    );
    await expect(inspector.region('Runs').getByRole('img', { name: 'failed' })).toHaveCount(3);
    await expect(inspector.rows.filter({ hasText: 'Answers no request' })).toContainText('lost');
    await expectToCarryOn(inspector);
  });
}

for (const mode of withRepeats(['stdio'], ['http'])) {
  test(
    `over ${mode}, what is too deep, too much, too many or endless is refused within a memory cap`,
    OWN_LAUNCH,
    async ({ inspector }) => {
      test.slow();
      await openCapped(inspector, mode);
      await inspector.run('deep');
      await expect(inspector.widgetPane).toContainText('nests deeper than 200 levels, so it was dropped');
      await inspector.run('heavy');
      // More than the heap's cap passes through, which takes as long as the machine needs.
      await expect(inspector.fallback).toContainText('all said', { timeout: 120_000 });
      await expect(inspector.log).toContainText(/\d{3} older dropped/);
      await inspector.run('questions');
      await expect(inspector.consent).toContainText('19 more waiting');
      await expect(await inspector.find('20 are already waiting')).toContainText(['30 so far']);
      await inspector.run('endless');
      await expect(inspector.widgetPane).toContainText('more than 64.0 MB, the limit for one message');
      await expect(inspector.consent).toHaveCount(0);
      await expectToCarryOn(inspector);
    },
  );
}

test(
  'a widget that posts cyclic, deep or enormous values, floods or hangs is named, and works afterwards',
  OWN_LAUNCH,
  async ({ inspector, scene }) => {
    const { hang, resource } = await hanging(scene);
    const script = `connect();
    button('Cyclic', () => { const value = {}; value.self = value; post(value); });
    button('Deep', () => post(JSON.parse('['.repeat(500) + ']'.repeat(500))));
    button('Enormous', () => post('x'.repeat(40e6)));
    button('Shared', () => { let value = [1]; for (let n = 0; n < 60; n++) value = [value, value]; post({ type: 'notify', value }); });
    button('Flood', () => { for (let n = 0; n < 20000; n++) notify('notifications/message', { level: 'info', data: n }); });
    button('Hang', () => void setTimeout(() => { ${hang} }, 300));
    button('Ping', () => request('ping').then(() => 'pong'));`;
    inspector.nodeFlags = ['--max-old-space-size=256'];
    await inspector.show(withTemplate(page(script), { resource }));
    for (const [name, report, count = 1] of [
      ['Cyclic', 'is cyclic'],
      ['Deep', 'nests deeper than 200 levels'],
      ['Enormous', 'is larger than 32.0 MB'],
      ['Shared', 'is larger than 32.0 MB', 2],
    ]) {
      await inspector.press(name);
      await expect(await inspector.find(report)).toHaveCount(count);
    }
    await inspector.press('Flood');
    await expect((await inspector.find('the limit is 1000 a second')).first()).toContainText(
      /Dropped [\d,]+ messages/,
    );
    await inspector.press('Hang');
    await expect(inspector.widgetPane).toContainText('The widget is not responding.');
    await inspector.button('Remount it').click();
    await expect(inspector.widgetPane).not.toContainText('The widget is not responding.');
    await inspector.press('Ping');
    await expect(inspector.output).toHaveText('pong');
  },
);

test('a remount replaces a widget that is always busy, and those who watch it look again', async ({
  inspector,
}) => {
  const script = `connect(); show(location.host);
    window.toil = () => setInterval(() => { for (const end = Date.now() + 60; Date.now() < end; ); });`;
  await inspector.show(withTemplate(page(script)));
  await expect(inspector.output).toContainText('.localhost');
  const site = (await inspector.output.innerText()).trim();
  const driven = new DrivenWidget(await (await inspector.output.elementHandle()).ownerFrame());
  const gesture = { action: 'click', role: 'button', name: 'Absent', within: '', position: 0, twins: 1 };
  await inspector.output.evaluate(() => window.toil());
  // Slowed and spread out, so that some of these are under way when the old widget's process ends.
  const spread = (look) => Array.from({ length: 16 }, (_, index) => delay(index * 70).then(look));
  await Promise.all([
    inspector.button('Remount').click(),
    ...spread(() => expect(inspector.output).not.toContainText(site)),
    ...spread(async () => {
      const { reason, isRetryable } = await driven.perform(gesture);
      expect(isRetryable, reason).toBe(true);
    }),
  ]);
  await expect(inspector.output).toContainText('.localhost');
});

test(
  'closed widgets and removed servers leave no frames, listeners or processes',
  OWN_LAUNCH,
  async ({ inspector, page: window }) => {
    await inspector.show(withTemplate(page(`connect().then(() => show('Ready'))`)));
    const devTools = await window.context().newCDPSession(window);
    const closed = new Set();
    async function listenersAfter(runs) {
      for (let run = 0; run < runs; run++) {
        const before = await inspector.frame.getAttribute('src');
        closed.add(before);
        await inspector.button('Run').click();
        await expect(inspector.frame).not.toHaveAttribute('src', before);
        await expect(inspector.output).toHaveText('Ready');
      }
      // The page, the widget and its proxy, and the spare proxy.
      await expect
        .poll(() => window.frames().map((frame) => closed.has(frame.url())))
        .toEqual(Array(4).fill(false));
      const { result } = await devTools.send('Runtime.evaluate', { expression: 'window' });
      return (await devTools.send('DOMDebugger.getEventListeners', { objectId: result.objectId })).listeners
        .map(({ type }) => type)
        .sort();
    }
    const first = await listenersAfter(1);
    expect(first).toContain('message');
    expect(await listenersAfter(5)).toEqual(first);

    const { pid } = await inspector.serverReport();
    await inspector.button('Remove server').click();
    await expect.poll(() => [isRunning(pid), window.frames().length]).toEqual([false, 2]);
  },
);

test('a flooding widget still has its calls answered and its size followed, until it is stopped', async ({
  inspector,
}) => {
  const script = `connect();
    setInterval(() => { for (let n = 0; n < 250; n++) notify('notifications/message', { level: 'info', data: n }); }, 50);
    button('Call', () => { notify('ui/notifications/size-changed', { height: 222 }); return request('tools/call', { name: 'echo', arguments: {} }); });`;
  await inspector.show(withTemplate(page(script)), '--consent', 'allow');
  await expect((await inspector.find('Dropped')).first()).toBeVisible();
  await inspector.press('Call');
  await expect(inspector.output).toContainText('echo got');
  await expect.poll(() => inspector.frameHeight()).toBe(222);
  await inspector.button('Stop widget').click();
  await expect(inspector.page.locator('[data-frame-slot]')).toHaveCount(0);
  await expect(await inspector.find('you stopped it')).toHaveCount(1);
});
