import { expect, test } from '../support/inspector';
import { testServer } from '../support/scene';
import { page, withTemplate } from '../support/widgets';

test('the log holds the widget’s console and errors, with the template’s own line numbers', async ({
  inspector,
}) => {
  const html = [
    '<!doctype html>',
    '<p>Broken</p><img src="/logo.png">',
    '<script>console.warn("%cCareful: %d", "color: red", 3, { deep: new Set([1]) }); Promise.reject(new Error("Forgotten"));',
    'missing();</script>',
  ].join('\n');
  await inspector.show(withTemplate(html));
  await expect(inspector.widgetPane.getByRole('alert')).toContainText('missing is not defined (line 4)');
  await inspector.log.getByRole('button', { name: 'Console' }).click();
  for (const row of [
    'console.warnCareful: 3 {"deep":[1]}',
    'unhandled rejectionError: Forgotten',
    'failed load<img> /logo.png',
  ]) {
    await expect(inspector.rows.filter({ hasText: row })).toBeVisible();
  }
  await expect(inspector.rows).toHaveCount(4);
  expect(
    await inspector.widget.locator('p').evaluate(() => [document.compatMode, document.scripts.length]),
  ).toEqual(['CSS1Compat', 1]);
});

test('stderr and stray stdout are shown and survived', async ({ inspector }) => {
  await inspector.show({ tools: [{ name: 'show', behaviour: 'noise' }] });
  await expect(inspector.fallback).toContainText('survived');
  await expect(inspector.rows.filter({ hasText: 'not JSON-RPC' })).toContainText('Listening on stdout, oops');
  await inspector.log.getByRole('button', { name: 'stderr' }).click();
  await expect(inspector.rows).toHaveText([/A line on stderr/]);
});

test('a message opens in Monaco as it was on the wire, is paired, and can be copied', async ({
  inspector,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await inspector.open('--tool', 'big_number', '--', process.execPath, testServer('hand-written'));
  const response = inspector.rows.filter({ hasText: /server → host.*tools\/call/ });
  await expect(response).toContainText(/\d+ ms/);
  await response.click();
  const editor = inspector.log.locator('.monaco-editor .view-lines');
  await expect(editor).toContainText('12345678901234567890');
  await inspector.button('Copy message').click();
  await expect
    .poll(() => inspector.page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(
      /^\{"jsonrpc":"2.0", {2}"id":\d+,"result":\{"content":\[\],"structuredContent":\{"n":12345678901234567890\}\}\}$/,
    );

  await inspector.log.getByRole('tab', { name: 'Request' }).click();
  await expect(editor).toContainText('big_number');
  await expect(inspector.log.getByRole('option', { selected: true })).toContainText('host → server');
});

test('the list is virtualised, follows until scrolled, and filters on payloads', async ({ inspector }) => {
  await inspector.show({ tools: [{ name: 'show', behaviour: 'flood' }] }, '--args', '{"count":3000}');
  const answer = inspector.rows.filter({ hasText: 'flooded' });
  await expect(answer).toBeInViewport();
  expect(await inspector.rows.count()).toBeLessThan(60);

  const list = inspector.log.getByRole('listbox');
  await list.hover();
  await inspector.page.mouse.wheel(0, -1_000_000);
  await expect(inspector.rows.first()).toContainText('connect');
  await inspector.button('Run').click();
  await expect(inspector.log).toContainText(/6,0\d\d rows/);
  expect(await list.evaluate((element) => element.scrollTop)).toBe(0);
  await inspector.button('Follow the newest').click();
  await expect(answer).toBeInViewport();

  await inspector.find('"DATA":"line 1234"');
  await expect(inspector.rows).toHaveText([/line 1234/, /line 1234/]);
  await inspector.find('nothing like this');
  await expect(inspector.log).toContainText('The filter hides');
});

test('rows keep their order with and without chains, and a selected row outlasts its filter', async ({
  inspector,
}) => {
  // The handshake is the click's doing, and what it lets through is the run's.
  const script = `button('Connect', () => connect());
    button('Go', () => { for (let line = 0; line < 200; line++) console.log('line ' + line); show('logged'); });`;
  await inspector.show(withTemplate(page(script)));
  await inspector.press('Connect');
  const { log, rows } = inspector;
  const start = [/mount/, /ui\/initialize/, /ui\/initialize/, /initialized/, /tool-input/, /tool-result/];
  const startRows = rows.filter({
    hasText: /mount|ui\/initialize|widget → host.*initialized|tool-input|tool-result/,
  });
  await expect(startRows).toHaveText(start);
  await expect(startRows.last().getByTitle(/Continues the chain of .*show/)).toBeVisible();
  const times = await log.locator('time').allTextContents();
  expect(times[0]).toMatch(/^\d\d:\d\d:\d\d\.\d{3}$/);
  await inspector.button('Show chains').click();
  await expect(log.locator('.is-head, .is-link, .is-last-link')).toHaveCount(0);
  await expect(startRows).toHaveText(start);
  await inspector.button('Show chains').click();

  await inspector.press('Go');
  await expect(rows.filter({ hasText: 'line 199' })).toBeInViewport();
  await (await inspector.find('line 77')).click();
  await inspector.find('');
  await expect(rows.filter({ hasText: 'line 78' })).toBeInViewport();
  await expect(log.getByRole('option', { selected: true })).toBeInViewport();

  const count = log.locator('.log-count');
  const total = await rows.first().getAttribute('aria-setsize');
  await expect(count).toHaveText(`${total} rows`);
  await inspector.find('"no such line"');
  await expect(count).toHaveText(`0 of ${total}`);
  await expect(log).toContainText(`The filter hides ${total} rows`);
  await inspector.button('Show them').click();
  await expect(log.getByRole('option', { selected: true })).toBeInViewport();
});

test('polling stays out of a click’s chain, which folds', async ({ inspector }) => {
  const script = `connect(); let polls = 0;
    const poll = () => request('ping'), poller = setInterval(() => poll().then(() => ++polls === 12 && show('polling')), 200);
    button('Go', async () => {
      clearInterval(poller);
      await request('tools/call', { name: 'echo' });
      await poll();
      show('finished');
    });`;
  await inspector.show(withTemplate(page(script)));
  await expect(inspector.output).toHaveText('polling');
  await inspector.press('Go');
  await inspector.button('Allow once').click();
  await expect(inspector.rows.last()).toContainText('ping');
  await expect(inspector.output).toContainText('finished');
  expect(await inspector.lastChain()).toEqual([
    'user click',
    'widget → host tools/call',
    'host consent',
    'host → server tools/call',
    'server → host tools/call',
    'host → widget tools/call',
  ]);

  const head = inspector.rows.filter({ hasText: 'button "Go"' });
  await head.click();
  await inspector.page.keyboard.press('ArrowLeft');
  await expect(head).toContainText('5 more');
});

test('the log and the runs outlive a reload and a disconnect, and runs outlive Clear', async ({
  inspector,
}) => {
  await inspector.show(withTemplate('<p>Kept</p>'));
  await expect(inspector.widget.getByText('Kept')).toBeVisible();
  await inspector.button('Disconnect').click();
  await inspector.page.reload();
  await expect(await inspector.find('The fallback')).toHaveCount(1);
  await inspector.button('Clear').click();
  await expect(inspector.rows).toHaveCount(0);
  await inspector.page.reload();
  await expect(inspector.widget.getByText('Kept')).toBeVisible();
  await expect(inspector.region('Runs').getByRole('option')).toHaveCount(1);
});
