import { join } from 'node:path';
import { expect, test } from '../support/inspector';
import { example, root, testServer } from '../support/scene';
import { page, withTemplate } from '../support/widgets';
import { withRepeats } from '../support/repeats';

const SERVER_CALL = ['host consent', 'host → server tools/call', 'server → host tools/call'];

const EXAMPLES = [
  {
    name: 'deploy-panel',
    dialect: 'MCP-UI',
    mode: 'http',
    tool: 'show_deploy_panel',
    fallback: 'search 1.8.3: unhealthy',
    click: (widget) => widget.getByRole('listitem').filter({ hasText: 'search' }).getByRole('button').click(),
    call: ['redeploy_service', '{"service":"search"}'],
    answer: 'Redeployed search 1.8.3.',
    chain: [
      'widget → host tool',
      'host → widget ui-message-received',
      ...SERVER_CALL,
      'host → widget ui-message-response',
    ],
  },
  {
    name: 'approval-panel',
    dialect: 'MCP Apps',
    mode: 'stdio-2026',
    tool: 'request_approval',
    fallback: 'checkout 4.2.0 is waiting',
    click: (widget) => widget.getByRole('button', { name: 'Approve' }).click(),
    call: ['decide_release', '"decision":"approved"'],
    answer: 'checkout 4.2.0 was approved.',
    chain: ['widget → host tools/call', ...SERVER_CALL, 'host → widget tools/call'],
  },
  {
    name: 'release-checklist',
    dialect: 'Apps SDK',
    mode: 'http-2026',
    tool: 'show_checklist',
    fallback: 'Before 4.2.0 ships',
    click: async (widget) => {
      await expect(widget.getByRole('checkbox')).toHaveCount(3);
      for (const box of await widget.getByRole('checkbox').all()) await box.check();
      await widget.getByRole('button', { name: 'Sign off' }).click();
    },
    call: ['sign_off', 'Changelog is written'],
    answer: '4.2.0 is signed off.',
    chain: ['widget → host openai.callTool', ...SERVER_CALL, 'host → widget openai.callTool'],
  },
];

// A dialect knows nothing of the transport, so each takes a different one. Most other tests use stdio.
for (const { name, dialect, mode, tool, fallback, click, call, answer, chain } of EXAMPLES) {
  test(`${dialect} renders, is clicked, calls a tool and gets the result over ${mode}`, async ({
    inspector,
    scene,
  }) => {
    const server =
      mode === 'http' ? [example(name), '--http', '0'] : [testServer('relay'), mode, example(name)];
    await inspector.open(...(await scene.target(mode, server)));
    await expect(
      await inspector.find(`protocol ${mode.endsWith('2026') ? '2026-07-28' : '2025-11-25'}`),
    ).toBeVisible();
    await inspector.find('');

    await inspector.run(tool);
    await expect(inspector.fallback).toContainText(fallback);
    await expect(inspector.region('Tools').getByRole('option', { name: tool })).toContainText(dialect);
    await click(inspector.widget);
    for (const part of call) await expect(inspector.consent).toContainText(part);
    await inspector.button('Allow once').click();

    await expect(inspector.widget.getByRole('status')).toHaveText(answer);
    await expect.poll(async () => (await inspector.lastChain()).slice(1, chain.length + 1)).toEqual(chain);
    await expect(inspector.rows.filter({ hasText: 'server → host' }).last()).toContainText(answer);
    await expect(inspector.page.getByRole('alert')).toHaveCount(0);
  });
}

for (const library of withRepeats(['@mcp-ui/server'], ['mcp-ui-server-5'])) {
  test(`the tutorial server works as written, on ${library}`, async ({ inspector, scene }) => {
    await inspector.open(
      '--tool',
      'show_deploy_panel',
      ...(await scene.target('http', [testServer('tutorial'), library])),
    );
    await expect(inspector.fallback).toContainText('3 services; search is unhealthy.');
    const contentHeight = await inspector.widget
      .locator('#last')
      .evaluate((last) => last.getBoundingClientRect().bottom + scrollY);
    expect(contentHeight).toBeGreaterThan(350);
    await expect.poll(() => inspector.frameHeight()).toBeGreaterThan(contentHeight);
    expect(await inspector.frameHeight()).toBeLessThan(contentHeight + 30);

    await inspector.widget.getByRole('button', { name: 'Redeploy' }).nth(1).click();
    await inspector.button('Allow once').click();
    await expect(inspector.rows.filter({ hasText: 'server → host' }).last()).toContainText(
      'Redeploy of search started.',
    );
  });
}

test('a flat-key template served as plain text/html completes the loop', async ({ inspector }) => {
  const html = page(
    `connect(); button('Go', () => request('tools/call', { name: 'echo', arguments: { n: 1 } }))`,
  );
  const flatKey = { _meta: { 'ui/resourceUri': 'ui://test/widget' } };
  await inspector.show(withTemplate(html, { tool: flatKey, resource: { mimeType: 'text/html' } }));
  await inspector.press('Go');
  await inspector.button('Allow once').click();
  await expect(inspector.output).toContainText('echo got {\\"n\\":1}');
});

/** Runs a published example unchanged. Over HTTP it takes its port from the environment. */
async function published(scene, name, mode) {
  const script = join(root, 'node_modules/@modelcontextprotocol', name, 'dist/index.js');
  if (mode === 'stdio') return scene.target(mode, [script, '--stdio']);
  const port = await scene.freePort();
  await scene.start([script], { env: { ...process.env, PORT: String(port) } }).firstLine;
  return [`http://localhost:${port}/mcp`];
}

test('server-basic-react works over http', async ({ inspector, scene }) => {
  await inspector.open('--tool', 'get-time', ...(await published(scene, 'server-basic-react', 'http')));
  const time = inspector.widget.locator('code').first();
  await expect(time).toHaveText(/^\d{4}-/);
  const first = await time.innerText();
  await expect(inspector.fallback).toContainText(first);

  await inspector.press('Get Server Time');
  await inspector.button('Allow once').click();
  await expect(time).not.toHaveText(first);
  await inspector.press('Send Message');
  await expect(inspector.model).toContainText('This is message text.');
  await expect(inspector.page.getByRole('alert')).toHaveCount(0);
});

test('server-budget-allocator works over stdio', async ({ inspector, scene }) => {
  await inspector.open(
    '--tool',
    'get-budget-data',
    ...(await published(scene, 'server-budget-allocator', 'stdio')),
  );
  await expect(inspector.fallback).toContainText('Marketing');
  await expect(inspector.widget.getByText('Allocated: $100,000 / $100,000')).toBeVisible();
  await inspector.widget.getByRole('slider').first().fill('50');
  await expect(inspector.widget.getByText('Allocated: $125,000')).toBeVisible();
  await expect(inspector.page.getByRole('alert')).toHaveCount(0);
});
