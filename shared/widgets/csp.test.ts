import { expect, test } from 'vitest';
import { HOST_PROFILES } from '../hosts/profiles';
import { buildDirectives, readDomains, formatPolicy } from './csp';
import { readWidgetMeta } from './meta';

const connecting = (origin) => ({ ui: { csp: { connectDomains: [origin] } } });
const policyOf = (declared) => formatPolicy(buildDirectives(declared && readDomains(declared).domains, {}));

test('with nothing declared, the policy is the specification’s default', () => {
  expect(policyOf(undefined).split('; ')).toEqual([
    "default-src 'none'",
    "script-src 'self' 'unsafe-inline' 'report-sample'",
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "media-src 'self' data:",
    "font-src 'none'",
    "connect-src 'none'",
    "frame-src 'none'",
    "object-src 'none'",
    "base-uri 'self'",
    "form-action 'none'",
  ]);
});

test('each list opens its own directives and no other', () => {
  const policy = policyOf({
    connectDomains: ['c.test'],
    resourceDomains: ['r.test'],
    frameDomains: ['f.test'],
    baseUriDomains: ['b.test'],
  });
  const opened = (origin) =>
    policy.split('; ').flatMap((directive) => (directive.includes(origin) ? [directive.split(' ')[0]] : []));
  expect(['c.test', 'r.test', 'f.test', 'b.test'].map(opened)).toEqual([
    ['connect-src'],
    ['script-src', 'style-src', 'img-src', 'media-src', 'font-src'],
    ['frame-src'],
    ['base-uri'],
  ]);
});

test('the content item wins whole, then the listing, then the Apps SDK key on hosts that read it', () => {
  const legacy = { 'openai/widgetCSP': { connect_domains: ['https://c.test'] } };
  const connectOf = (content, listing, host = 'auto') =>
    readWidgetMeta(content, listing, HOST_PROFILES[host]).csp?.value.domains.connectDomains;
  expect(connectOf(connecting('https://a.test'), connecting('https://b.test'))).toEqual(['https://a.test']);
  expect(connectOf(legacy, connecting('https://b.test'))).toEqual(['https://b.test']);
  expect(connectOf({ ui: { prefersBorder: true } }, connecting('https://b.test'))).toBeUndefined();
  expect(connectOf(legacy, {})).toEqual(['https://c.test']);
  expect(connectOf(legacy, {}, 'claude')).toBeUndefined();
});

test.each([
  'https://*.a.test',
  'wss://a.test:8443',
  'http://localhost:*',
  'https://a.test/lib/',
  'a.test',
  'data:',
])('%s is kept', (entry) => {
  expect(policyOf({ connectDomains: [entry] })).toContain(`connect-src 'self' ${entry};`);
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
  expect(readDomains({ connectDomains: [entry] })).toMatchObject({
    domains: { connectDomains: [] },
    rejected: [JSON.stringify(entry)],
  });
});
