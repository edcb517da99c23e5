import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/inspector';
import { page, withBothTemplates } from '../support/widgets';

const SCRIPT = withBothTemplates(
  page(`connect(); show('Standard')`),
  page(`show('OpenAI ' + openai.toolOutput.answer); button('Wave', () => 'Waved'); confirm('Sure?')`),
);

test('the user chooses a template without a call, and the panes and a recording follow', async ({
  inspector,
  scene,
  unattended,
}) => {
  const file = join(scene.folder(), 'chosen.jsonl');
  const target = await scene.scripted(SCRIPT);
  const chooser = inspector.page.getByLabel('Which template');
  await inspector.open('--tool', 'show', '--record', file, ...target);
  await expect(inspector.output).toHaveText('Standard');

  await chooser.selectOption('apps-sdk');
  await expect(inspector.output).toHaveText('OpenAI 42');
  await inspector.press('Wave');
  await expect(inspector.output).toContainText('Waved');
  await expect.poll(() => readFileSync(file, 'utf8')).toMatch(/"method":"text".*Waved/);
  await inspector.page.getByRole('tab', { name: /Problems/ }).click();
  await expect(inspector.region('Problems')).toContainText('sandbox/dialog');

  await inspector.choose('Host profile', 'spec');
  await expect(inspector.output).toHaveText('Standard');
  await expect(chooser.getByRole('option', { name: 'Apps SDK' })).toBeDisabled();
  await expect(inspector.region('Problems')).not.toContainText('sandbox/dialog');
  await inspector.choose('Host profile', 'auto');
  await expect(inspector.output).toHaveText('OpenAI 42');

  const template = await inspector.tab('Template');
  await expect(template).toContainText('ui://test/apps-sdk');
  await inspector.button('Edit template').click();
  await inspector.paste(template, '<output>Edited</output>');
  await inspector.button('Preview').click();
  await expect(inspector.output).toHaveText('Edited');
  await chooser.selectOption('mcp-apps');
  await expect(inspector.output).toHaveText('Standard');
  await expect(template).toContainText('ui://test/widget');
  expect(scene.callCount('show')).toBe(1);

  await inspector.run('echo');
  await expect(inspector.widgetPane).toContainText('echo has no widget');
  await expect(chooser).toHaveCount(0);
  await inspector.sharedWindow.empty();

  const { passed, steps } = await unattended.replay([file, ...target]);
  expect(steps).toContainEqual(expect.objectContaining({ title: 'click button "Wave"', status: 'passed' }));
  expect(passed).toBe(true);

  await inspector.open(file);
  await inspector.region('Runs').getByRole('option').filter({ hasText: 'show' }).last().click();
  await expect(chooser).toHaveValue('apps-sdk');
  await expect(inspector.output).toContainText('OpenAI 42');
});
