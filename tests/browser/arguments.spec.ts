import { expect, test } from '../support/inspector';

const inputSchema = {
  type: 'object',
  required: ['name'],
  properties: {
    name: { type: 'string' },
    count: { type: 'integer', default: 5 },
    note: { anyOf: [{ type: 'string' }, { type: 'null' }] },
    size: { enum: ['s', 'm'] },
    urgent: { type: 'boolean' },
    tags: { type: 'array', items: { type: 'string' } },
    tree: { $ref: '#/$defs/Node' },
    anything: {},
  },
  $defs: {
    Node: { type: 'object', properties: { label: { type: 'string' }, child: { $ref: '#/$defs/Node' } } },
  },
};

test.beforeEach(async ({ inspector, scene }) => {
  await inspector.open(...(await scene.scripted({ tools: [{ name: 'make', inputSchema }] })));
});

const field = (inspector, name) => inspector.region('Arguments').getByLabel(name, { exact: true });
const tab = (inspector, name) => inspector.region('Arguments').getByRole('tab', { name }).click();

async function expectSent(inspector, args) {
  await inspector.page.keyboard.press('ControlOrMeta+Enter');
  await expect(inspector.fallback.locator('pre')).toHaveText(`make got ${JSON.stringify(args)}`);
}

const pasteJson = (inspector, json) => inspector.paste(inspector.region('Arguments'), json);

test('untouched fields are left out, and unset, null and empty stay distinct', async ({ inspector }) => {
  await expect(inspector.region('Arguments').getByRole('status')).toHaveText('name is required.');
  await field(inspector, 'name').fill('Ada');
  await expectSent(inspector, { name: 'Ada' });
  await field(inspector, 'note').fill('x');
  await field(inspector, 'note').fill('');
  await expectSent(inspector, { name: 'Ada', note: '' });
  await inspector.button('Set note to null').click();
  await expectSent(inspector, { name: 'Ada', note: null });
  await inspector.button('Unset note').click();
  await expectSent(inspector, { name: 'Ada' });
  await inspector.button('Fill in the defaults').click();
  await expectSent(inspector, { count: 5, name: 'Ada' });
});

test('the form sends real types, nested and recursive ones too', async ({ inspector }) => {
  await field(inspector, 'count').pressSequentially('-1.50');
  await field(inspector, 'size').selectOption('m');
  await field(inspector, 'urgent').selectOption('false');
  await inspector.button('Add an item to tags').click();
  await field(inspector, '[0]').fill('red');
  await inspector.button('Add tree').click();
  await inspector.button('Add tree.child').click();
  await field(inspector, 'label').last().fill('leaf');
  await expectSent(inspector, {
    count: -1.5,
    size: 'm',
    urgent: false,
    tags: ['red'],
    tree: { child: { label: 'leaf' } },
  });
});

test('the form and the JSON stay in step, and raw JSON goes out unconverted', async ({ inspector }) => {
  await field(inspector, 'name').fill('From the form');
  await tab(inspector, 'JSON');
  await expect(inspector.region('Arguments').locator('.view-lines')).toContainText('"name": "From the form"');
  await pasteJson(inspector, '{"name":"Pasted","count":"7"}');
  await expect(inspector.region('Arguments').getByRole('status')).toContainText(
    'count: type "string" is invalid',
  );
  await expectSent(inspector, { name: 'Pasted', count: '7' });
  await tab(inspector, 'Form');
  await expect(field(inspector, 'name')).toHaveValue('Pasted');
});

test('invalid JSON blocks the run instead of sending the value before it', async ({ inspector }) => {
  await field(inspector, 'anything').fill('{"a": 1}');
  await field(inspector, 'anything').fill('{"a": ');
  await expect(inspector.button('Run')).toBeDisabled();
  await tab(inspector, 'Schemas');
  await expect(inspector.button('Run')).toBeDisabled();
  await tab(inspector, 'Form');
  await field(inspector, 'name').fill('Another field');
  await expect(field(inspector, 'anything')).toHaveValue('{"a": ');
  await field(inspector, 'anything').fill('[1]');
  await expect(inspector.button('Run')).toBeEnabled();

  await tab(inspector, 'JSON');
  await pasteJson(inspector, '{"name": oops}');
  await expect(inspector.region('Arguments').getByText('Invalid JSON')).toBeVisible();
  await inspector.page.keyboard.press('ControlOrMeta+Enter');
  await pasteJson(inspector, '{"name":"Mended"}');
  await expectSent(inspector, { name: 'Mended' });
  await expect(inspector.region('Runs').getByRole('option')).toHaveCount(1);
});

test('reopening a run brings its arguments back', async ({ inspector }) => {
  for (const name of ['One', 'Two']) {
    await field(inspector, 'name').fill(name);
    await expectSent(inspector, { name });
  }
  await inspector.region('Runs').getByRole('option').last().click();
  await expect(field(inspector, 'name')).toHaveValue('One');
  await expect(inspector.fallback).toContainText('One');
});

test('the form sends numbers as typed, leaves an unset item out, and keeps a sibling’s half-typed JSON', async ({
  inspector,
  scene,
}) => {
  const inputSchema = {
    type: 'object',
    allOf: [
      { properties: { ids: { type: 'array', items: { type: 'number' } } } },
      { properties: { any: { type: 'array', items: {} } } },
    ],
  };
  await inspector.open(...(await scene.scripted({ tools: [{ name: 'take', inputSchema }] })));
  const field = (name, index) =>
    inspector
      .region('Arguments')
      .getByLabel(`[${index}]`, { exact: true })
      .nth(name === 'ids' ? 0 : -1);
  for (const [index, text] of ['9007199254740993', '5', '1e999', '+.50'].entries()) {
    await inspector.button('Add an item to ids').click();
    await field('ids', index).pressSequentially(text);
  }
  await field('ids', 1).clear();
  for (const [index, text] of ['1', '{"half": 1.0'].entries()) {
    await inspector.button('Add an item to any').click();
    await field('any', index).fill(text);
  }
  await inspector.button('Remove any[0]').click();
  await expect(field('any', 0)).toHaveValue('{"half": 1.0');
  await expect(inspector.button('Run')).toHaveAttribute('title', 'The form field any[0] is not valid JSON.');
  await field('any', 0).fill('{"half": 1.0}');
  await inspector.button('Run').click();
  await expect(inspector.rows.filter({ hasText: 'tools/call' }).first()).toContainText(
    '{"ids":[9007199254740993,1e999,0.50],"any":[{"half":1.0}]}',
  );
});
