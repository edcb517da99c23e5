import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, OWN_LAUNCH, test } from '../support/inspector';
import { page, withTemplate } from '../support/widgets';

test('the palette and the shortcuts reach tools, hosts and panes, also from inside a widget', async ({
  inspector,
  scene,
  page: window,
}) => {
  await inspector.show(withTemplate(page(`connect(); button('Ping', () => 'pong')`)));
  await inspector.press('Ping');
  await window.keyboard.press('ControlOrMeta+3');
  await expect(inspector.region('What if')).toBeVisible();
  await inspector.command('vscode');
  await expect(inspector.widgetPane).toContainText('approximates VS Code');
  await inspector.command('tool echo');
  await window.keyboard.press('ControlOrMeta+Enter');
  await expect(inspector.fallback).toContainText('echo got');
  expect(scene.callCount('show')).toBe(1);

  await window.keyboard.press('ControlOrMeta+2');
  await expect(inspector.region('Problems')).toBeVisible();
  await window.keyboard.press('ControlOrMeta+Shift+F');
  await window.keyboard.type('method:tools/call -direction:out -show');
  await expect(inspector.rows).toHaveText([/echo got/]);
  await window.keyboard.press('ControlOrMeta+Shift+X');
  await expect(inspector.rows).toHaveCount(0);

  await window.keyboard.press('ControlOrMeta+K');
  await window.keyboard.type('no such thing');
  await expect(window.getByRole('dialog')).toContainText('Nothing has all of those words.');
});

test('a dragged pane keeps its size in the next launch', OWN_LAUNCH, async ({ inspector, page: window }) => {
  await inspector.open('--demo');
  const height = async () => Math.round((await inspector.log.boundingBox()).height);
  const { x, y } = await inspector.log.boundingBox();
  const before = await height();
  await window.mouse.move(x + 200, y - 0.5);
  await window.mouse.down();
  await window.mouse.move(x + 200, y - 120.5, { steps: 3 });
  await window.mouse.up();
  await expect.poll(height).toBeGreaterThan(before + 100);
  const dragged = await height();
  await expect(() =>
    expect(readFileSync(`${inspector.dataDir}/settings.json`, 'utf8')).toContain('result log'),
  ).toPass();
  await inspector.open('--demo');
  await expect.poll(height).toBe(dragged);
});

test('a request copied as curl repeats the call, with its text inert and its secrets masked', async ({
  inspector,
  scene,
  context,
}) => {
  test.skip(process.platform === 'win32', 'The command is for a POSIX shell.');
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const args = { text: "it's $(echo run) `echo run` \u001b[2J\n@file" };
  const target = await scene.scripted({ tools: [{ name: 'echo' }] }, 'http-sessions');
  await inspector.open(
    '--tool',
    'echo',
    '--args',
    JSON.stringify(args),
    '--header',
    'Authorization: Bearer hunter2hunter2',
    ...target,
  );
  await inspector.rows.filter({ hasText: /host → server.*tools\/call/ }).click();
  await inspector.button('Copy as curl').click();
  const copied = () => inspector.page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(copied).toContain("'authorization: Bearer ••••••'");

  // A stand-in that makes the request from its arguments, since a fresh machine may have no curl.
  const curl = `curl() { "$NODE" -p 'JSON.stringify(process.argv.slice(1))' -- "$@"; }`;
  const { stdout } = await promisify(execFile)('sh', ['-c', `${curl}\n${await copied()}`], {
    env: { NODE: process.execPath },
  });
  const words = JSON.parse(stdout);
  const after = (flag) => words.filter((_, index) => words[index - 1] === flag);
  const headers = after('--header')
    .map((header) => header.split(': '))
    .filter(([name]) => name !== 'authorization');
  const [body] = after('--data-raw');
  expect(JSON.parse(body).params.arguments).toEqual(args);
  expect(await (await fetch(after('--url')[0], { method: 'POST', headers, body })).text()).toContain(
    'echo got',
  );
});
