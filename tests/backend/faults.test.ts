import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { FAMILIES } from '../../electron/backend/rules/families';
import { cli } from '../support/scene';
import { withTemplate } from '../support/widgets';
import { test } from '../support/workspace';

/** Node's flags for a process in which this code runs once the backend is up. */
function injecting(scene, code) {
  const path = join(scene.folder(), 'fault.cjs');
  writeFileSync(
    path,
    `process.on('newListener', (name) => name === 'uncaughtException' && setImmediate(() => { ${code} }));`,
  );
  return ['--require', path];
}

test('a rejection or an exception that nothing handles is reported, and the backend goes on', async ({
  scene,
}) => {
  const faults = injecting(
    scene,
    `Promise.reject(new Error('lost promise')); throw new Error('lost throw');`,
  );
  const { firstLine, output } = scene.start([...faults, cli, '--no-open', '--data-dir', scene.folder()]);
  const address = await firstLine;
  await expect.poll(() => output.stderr).toMatch(/carries on: lost promise/);
  expect(output.stderr).toMatch(/carries on: lost throw/);
  expect((await fetch(address)).status).toBe(200);
});

test('check does not pass after one', async ({ scene }) => {
  const target = await scene.scripted({ tools: [{ name: 'plain' }] });
  const { exited, output } = scene.start([
    ...injecting(scene, `Promise.reject(new Error('lost'))`),
    cli,
    'check',
    '--static',
    '--data-dir',
    scene.folder(),
    ...target,
  ]);
  expect(await exited).toBe(2);
  expect(output.stderr).toContain('Nothing counts as passed');
});

test('a rule that throws is a finding, and the other rules still run', async ({ open, scene }) => {
  const { workspace } = await open(await scene.scripted({ ...withTemplate(''), resources: [] }));
  const ruleRunner = await workspace.ruleRunner();
  const rules = () => ruleRunner.diagnose({ serverId: 's1', host: 'auto' }).findings.map(({ rule }) => rule);
  const before = rules();
  const rule = FAMILIES.flatMap(({ server = [] }) => server)[0];
  vi.spyOn(rule, 'check').mockImplementation(() => {
    throw new Error('out of order');
  });
  expect(rules().sort()).toEqual([...before, 'widgetscope/rule-failed'].sort());
  expect(ruleRunner.diagnose({ serverId: 's1', host: 'auto' }).findings).toContainEqual(
    expect.objectContaining({
      severity: 'error',
      message: `The rule ${rule.id} could not be checked: out of order`,
    }),
  );
});

test("a line break in a server's text starts no line of its own on stderr", async ({ scene }) => {
  const name = 'a\n::error::forged';
  const target = await scene.scripted({ name, tools: [{ name, behaviour: 'crash' }] });
  for (const tool of [name, 'absent']) {
    const { exited, output } = scene.start([
      cli,
      'check',
      '--tool',
      tool,
      '--data-dir',
      scene.folder(),
      ...target,
    ]);
    await exited;
    expect(output.stderr).toContain('::error::forged');
    expect(output.stderr + output.stdout).not.toMatch(/^\s*::error/m);
  }
});
