import { expect, test } from 'vitest';
import { HostProfileSchema } from './profile-schema';
import { HOST_PROFILES } from './profiles';
import { HostRegistry } from './registry';

const ours = { ...HOST_PROFILES.claude, id: 'ours', name: 'Ours' };

test.each(Object.entries(HOST_PROFILES))('the built-in profile %s fits the schema', (id, profile) => {
  expect(HostProfileSchema.parse(profile)).toEqual({ ...profile, id });
});

test('an added profile is listed last, and only in its own registry', () => {
  const hosts = new HostRegistry();
  hosts.add(ours);
  expect(hosts.get('ours')).toEqual(ours);
  expect(hosts.all().at(-1)).toEqual(ours);
  expect(new HostRegistry().orAuto('ours')).toBe('auto');
});

test('the error for an unknown id lists the known ones', () => {
  expect(() => new HostRegistry().get('constructor')).toThrow(
    'There is no host profile "constructor". The known ones: auto, spec, chatgpt, claude, vscode, cursor, goose, copilot.',
  );
});

test.each([
  [{ id: 'claude' }, 'already a host profile "claude"'],
  [{ id: 'Our Host' }, 'id: expected lower-case'],
  [{ needsHandShake: true }, 'needsHandShake'],
  [{ lacks: ['telepathy'] }, 'lacks.0'],
  [{ sandbox: ['allow-top-navigation'] }, 'sandbox.0'],
  [{ cspAdditions: { 'img-src': ['a.test;script-src'] } }, 'expected one CSP source'],
])('a profile with %j is refused', (change, message) => {
  expect(() => new HostRegistry().add({ ...ours, ...change })).toThrow(message);
});
