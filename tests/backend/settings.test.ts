import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { SettingsFile } from '../../electron/backend/storage/settings-file';
import { root } from '../support/scene';
import { test } from '../support/workspace';

const sample = readFileSync(join(root, 'tests/formats/settings-1.json'), 'utf8');

function load(scene, contents) {
  const folder = scene.folder();
  const path = join(folder, 'settings.json');
  writeFileSync(path, contents);
  const problems = [];
  return { settings: new SettingsFile(folder, (problem) => problems.push(problem)), problems, path, folder };
}

for (const [name, contents] of [
  ['as written', sample],
  ['with a byte-order mark and CRLF', `\ufeff${sample.replaceAll('\n', '\r\n')}`],
]) {
  test(`a version 1 file opens whole ${name}`, ({ scene }) => {
    const { settings, problems } = load(scene, contents);
    expect(settings.current).toEqual(JSON.parse(sample));
    expect(problems).toEqual([]);
  });
}

for (const [name, contents, reason] of [
  ['cut short', sample.slice(0, 40), /JSON/],
  ['from a newer release', '{"version":2}', /newer Widgetscope/],
  ['with a wrong value', '{"version":1,"theme":"pink"}', /theme: /],
  ['in UTF-16', Buffer.from(`\ufeff${sample}`, 'utf16le'), /utf-8/i],
]) {
  test(`a file ${name} is named and never overwritten`, ({ scene }) => {
    const { settings, problems, path } = load(scene, contents);
    settings.update(() => ({ theme: 'light' }));
    expect(problems[0]).toMatch(reason);
    expect(settings.current.theme).toBe('light');
    expect(readFileSync(path)).toEqual(Buffer.from(contents));
  });
}

test('a save keeps unknown keys and another instance’s change, in a file that only the user can read', ({
  scene,
}) => {
  const { settings, path, folder } = load(scene, '{"version":1,"future":true}');
  new SettingsFile(folder, expect.unreachable).update(() => ({ theme: 'dark' }));
  settings.update(() => ({ recentServers: [{ address: 'a', cwd: '' }] }));
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual({
    version: 1,
    future: true,
    theme: 'dark',
    recentServers: [{ address: 'a', cwd: '' }],
  });
  if (process.platform !== 'win32') expect(statSync(path).mode & 0o777).toBe(0o600);
});
