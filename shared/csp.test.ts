import { expect, test } from 'vitest';
import { buildPolicy, readDeclaredCsp } from './csp';

const ui = (csp) => ({ ui: { csp } });
const connecting = (origin) => ui({ connectDomains: [origin] });

test('with nothing declared, nothing outside the document loads', () => {
  const policy = buildPolicy(readDeclaredCsp({}, {}).domains);
  expect(policy).toContain("default-src 'none'");
  expect(policy).toContain("connect-src 'none'");
  expect(policy).not.toMatch(/http|\*|unsafe-eval|blob/);
});

test('the content item wins whole, then the listing, then the Apps SDK key', () => {
  const legacy = { 'openai/widgetCSP': { connect_domains: ['https://c.test'] } };
  const connectOf = (content, listing) => readDeclaredCsp(content, listing).domains?.connectDomains;
  expect(connectOf(connecting('https://a.test'), connecting('https://b.test'))).toEqual(['https://a.test']);
  expect(connectOf(legacy, connecting('https://b.test'))).toEqual(['https://b.test']);
  expect(connectOf({ ui: { prefersBorder: true } }, connecting('https://b.test'))).toBeUndefined();
  expect(connectOf(legacy, {})).toEqual(['https://c.test']);
});

test.each([
  'https://*.a.test',
  'wss://a.test:8443',
  'http://localhost:*',
  'https://a.test/lib/',
  'a.test',
  'data:',
])('%s is kept', (entry) => {
  expect(buildPolicy(readDeclaredCsp(connecting(entry), {}).domains)).toContain(
    `connect-src 'self' ${entry};`,
  );
});

test.each([
  "'unsafe-eval'",
  'https://a.test; script-src *',
  'https://a.test https://b.test',
  'a,b',
  'a.test\r\nX: y',
  'a.test\n',
  'é.test',
  '',
  7,
])('%j is rejected', (entry) => {
  expect(readDeclaredCsp(connecting(entry), {})).toMatchObject({
    domains: { connectDomains: [] },
    rejected: [JSON.stringify(entry)],
  });
});
