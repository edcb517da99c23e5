import { encodeHTML, encodeXML } from 'entities';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { excerpt, MASK } from '../../../shared/text';
import { conceal } from './conceal';
import { Credentials } from './credentials';
import { Review } from './review';

const base64 = (text) => Buffer.from(text).toString('base64');
const decoded = (text) => Buffer.from(text, 'base64').toString();
const inJson = (text) => JSON.stringify(text).slice(1, -1);
const ESCAPES = {
  json: inJson,
  'Go and Python JSON': (text) =>
    inJson(text).replace(/[&<>]|[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  'PHP JSON': (text) => inJson(text).replaceAll('/', '\\/'),
  xml: encodeXML,
  html: encodeHTML,
  url: encodeURIComponent,
};

function typing(credentials, password, field = 'one') {
  for (let length = 1; length <= password.length; length++)
    credentials.passwords.add(field, password.slice(0, length));
  return credentials;
}

afterEach(() => vi.useRealTimers());

describe.for([
  ['a credential', (secret) => new Credentials({ API_KEY: secret })],
  ['a typed password', (secret) => typing(new Credentials({}), secret)],
])('%s', ([, knowing]) => {
  test('is masked under any three escapings, and the text around it stays', () => {
    const secret = fc
      .array(fc.constantFrom(...'Zq7&<>"\'/\\ +=ü€#?'), { minLength: 4, maxLength: 12 })
      .map((characters) => `K9${characters.join('')}x`);
    const escapes = fc.array(fc.constantFrom(...Object.values(ESCAPES)), { maxLength: 3 });
    fc.assert(
      fc.property(secret, escapes, (value, steps) => {
        const escape = (text) => steps.reduce((escaped, step) => step(escaped), text);
        const masker = knowing(value).dataMasker();
        expect(masker.mask(escape(`a & b: ${value} <c>`))).toBe(escape('a & b: ') + MASK + escape(' <c>'));
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test('is masked inside a blob, which still decodes, however it is aligned or wrapped', () => {
    const masker = knowing('hunter2&co').codeMasker();
    for (const lead of ['', 'a', 'ü', 'x'.repeat(52), 'x'.repeat(108)]) {
      const page = (key) => `${lead}<p title="${key}">München</p>`;
      const plain = base64(page('hunter2&amp;co'));
      for (const blob of [plain, plain.replace(/.{76}/g, '$&\n')])
        expect(decoded(masker.maskValue({ blob }).blob)).toBe(page(MASK));
    }
    const nested = (key) => `<iframe src="data:text/html;base64,${base64(`<b>${key}</b>`)}"></iframe>`;
    expect(decoded(masker.maskValue({ blob: base64(nested('hunter2&co')) }).blob)).toBe(nested(MASK));
    const binary = (key) => Buffer.from(`\xff\x00${key}\xfe`, 'latin1').toString('base64');
    expect(masker.maskValue({ data: binary('hunter2&co') })).toEqual({ data: binary('******') });
  });

  test('is masked in a header, a path, a form, a key and an excerpt', () => {
    const secret = 'c0rrect horse&battery';
    const masker = knowing(secret).dataMasker();
    expect(masker.mask(`Basic ${base64(`ann:${secret}`)}`)).toBe(`Basic ${MASK}`);
    expect(masker.mask(`GET /login/${Buffer.from(secret).toString('base64url')} 200`)).toBe(
      `GET ${MASK} 200`,
    );
    expect(masker.mask(`${new URLSearchParams({ word: secret, next: 'a b' })}`)).toBe(
      `word=${MASK}&next=a+b`,
    );
    expect(masker.maskValue({ [secret]: 1 })).toEqual({ [MASK]: 1 });
    expect(masker.mask(excerpt(`Sent ${encodeXML(secret)}`, 21))).toBe(`Sent ${MASK}…`);
  });

  test('leaves JSON valid, with its layout and its other numbers', () => {
    const json = (pin) =>
      `{ "id": 482913, "n": 14829135, "big": 9007199254740993, "pin": ${pin}, "a": "\\u00fc" }`;
    expect(knowing('482913').dataMasker().mask(json('482913'))).toBe(json(`"${MASK}"`));
    const afterLineBreak = JSON.stringify({ text: '\nX7-tail!' });
    expect(knowing('nX7-tail!').dataMasker().mask(afterLineBreak)).toBe(afterLineBreak);
  });
});

test.for([
  [
    'COOKIE',
    'theme=dark; region=europe; sid=abcdefgh; _csrf="Zk3%2Fp9Qw"',
    ['abcdefgh', 'Zk3/p9Qw'],
    'europe dark',
  ],
  [
    'HEADERS',
    '{"Authorization":"Bearer ntn_wordsonly","Version":"2022-06-28"}',
    ['ntn_wordsonly'],
    '2022-06-28',
  ],
  ['CONFIG', '{"db":{"password":"p\\"w0rd!","host":"db1.example"}}', ['p"w0rd!'], 'db1.example'],
  ['EXTRA', 'Accept: text/plain, X-Api-Key: 9f8e7d6c', ['9f8e7d6c'], 'text/plain'],
  ['OTLP_HEADERS', 'tenant=acme-corp,api-key=9f8e7d6c', ['9f8e7d6c'], 'acme-corp'],
  ['WEBHOOK', 'https://example.com/hook?team=platform&token=9f8e7d6c', ['9f8e7d6c'], 'platform'],
  ['DATABASE_URL', 'postgres://app:p%40ssw0rd@db/main', ['p@ssw0rd'], 'postgres'],
  ['AUTH', `Basic ${base64('annabel:0pen-sesame')}`, ['0pen-sesame'], 'annabel'],
  ['PRIVATE_KEY', '-----BEGIN KEY-----\nMIIEvQIBADANBg9\nkqhkiG9w0BAQEF', ['kqhkiG9w0BAQEF'], 'BEGIN KEY'],
])(
  'each secret inside %s is masked alone, and kept out of a saved server',
  ([name, value, parts, innocent]) => {
    const { target, secrets } = conceal({
      transport: 'stdio',
      command: 'a',
      args: [],
      env: { [name]: value },
    });
    expect(target.env[name].replace(/\$\{secret:(.*?)\}/g, (_, label) => secrets[label])).toBe(value);
    const given = new Credentials({});
    Object.values(secrets).forEach((secret) => given.add(secret));
    for (const credentials of [given, new Credentials({ [name]: value })]) {
      expect(credentials.mask(`${parts.join(' ')} ${innocent}`)).toBe(
        `${parts.map(() => MASK).join(' ')} ${innocent}`,
      );
      expect(credentials.mask(target.env[name])).toBe(target.env[name]);
    }
  },
);

test('a placeholder is not taken for a secret, and a secret beside it is', () => {
  const url = (key) => `https://example.com/mcp?token=\${input:my token}&api_key=${key}`;
  expect(conceal({ transport: 'http', url: url('9f8e7d6c'), headers: {} })).toMatchObject({
    target: { url: url('${secret:api_key}') },
    secrets: { api_key: '9f8e7d6c' },
  });
});

test('a bearer token and a well-known key are masked by their look, and prose is not', () => {
  const credentials = new Credentials({ HINT: 'Bearer authentication is needed' });
  expect(credentials.mask(`Sent Bearer a8Fk2.x-9Q. And sk-${'a1B2'.repeat(8)}.`)).toBe(
    `Sent Bearer ${MASK}. And ${MASK}.`,
  );
  for (const prose of [
    'Bearer authentication/authorization is needed',
    'Bearer authentication is needed',
    'Use Bearer token-based-authentication.',
    'Bearer OAuth2.0 or Bearer RFC6750-compliant tokens',
    'class="task-list-item-with-a-long-name-2 sk-fading-circle-with-12-small-dots"',
  ])
    expect(credentials.mask(prose)).toBe(prose);
});

test('a password that is a common word is masked only where it stands alone', () => {
  const credentials = new Credentials({ DB_PASSWORD: 'postgres' });
  const innocent = {
    team: 'postgres-admins',
    names: ['my_postgres', 'postgresql', 'postgres.example.com', 'postgres://db/main'],
    postgres: true,
    type: 'postgres',
  };
  expect(credentials.maskValue(innocent)).toEqual(innocent);
  expect(credentials.mask('{"log":"password:\\npostgres."}')).toBe(`{"log":"password:\\n${MASK}."}`);
});

test('secret arguments are found at any depth, and a short one only under its name', () => {
  const credentials = new Credentials({});
  const innocent = {
    token: 'ETH',
    coin: { token: 'bitcoin-cash' },
    secretName: 'db-creds1',
    secretary: 'Ann-Li7',
    note: 'abc',
    subject: 'Password: forgotten again',
  };
  const secret = (a, b, c) => ({ users: [{ password: a }], auth: { token: b }, headers: { 'X-Api-Key': c } });
  const args = { ...innocent, ...secret('abc', 'x9Y8z7W6', 'open sesame') };
  credentials.addArguments(args);
  const masked = { ...innocent, ...secret(MASK, MASK, MASK) };
  expect(credentials.maskValue(args)).toEqual(masked);
  expect(credentials.mask(`login ${inJson(JSON.stringify(args))}`)).toBe(
    `login ${inJson(JSON.stringify(masked))}`,
  );
});

test('of a longer argument, only the secret in it is masked', () => {
  const credentials = new Credentials({});
  const args = (word) => ({
    scheme: 'Bearer authentication',
    note: `Use mysql://app:${word}@db for\nbuild-4711x`,
  });
  credentials.addArguments(args('s3same-0pen'));
  expect(credentials.maskValue(args('s3same-0pen'))).toEqual(args(MASK));
});

test('the first keystrokes are masked only while on their way, and never in code', () => {
  vi.useFakeTimers({ now: 10_000 });
  const credentials = typing(new Credentials({}), 'password9!');
  const at = (time) => credentials.dataMasker(undefined, time).mask('pa, passwords, password9!');
  expect([at(9000), at(10_500), at(20_000)]).toEqual([
    'pa, passwords, password9!',
    `${MASK}, passwords, ${MASK}`,
    `pa, passwords, ${MASK}`,
  ]);
  expect(credentials.codeMasker().mask('<input type=password value="password9!">')).toBe(
    `<input type=password value="${MASK}">`,
  );
});

test('a review lists each value once, and keeps exactly those that were chosen', () => {
  const credentials = typing(
    new Credentials({ DB_PASSWORD: 'postgres', API_KEY: 'k3y-k3y-k3y' }),
    'hunter2&co',
  );
  const data = (engine, key, typed) => ({
    engine,
    auth: `Bearer ${key} for ${engine}`,
    blob: base64(`${key} ${engine}`),
    typed,
  });
  const review = new Review(['postgres', 'k3y-k3y-k3y']);
  expect(
    credentials.dataMasker(review).maskData(data('postgres', 'k3y-k3y-k3y', ['hunter2', 'hunter2&co'])),
  ).toEqual(data('postgres', 'k3y-k3y-k3y', [MASK, MASK]));
  expect(review.masked).toMatchObject([
    { label: 'DB_PASSWORD', value: 'postgres', count: 3, field: 'engine' },
    { label: 'API_KEY', count: 2, before: 'Bearer ', after: ' for ' },
    { label: 'Typed password', value: 'hunter2&co', count: 2 },
  ]);
});

test('megabytes of escapes and of base64 are masked', () => {
  const credentials = new Credentials({ API_KEY: 'hunter2&co' });
  const page = (key) => `${'<p class="a">1 &amp; 2</p>\n'.repeat(100_000)}${key}`;
  const resource = (key) => JSON.stringify({ text: page(key), blob: base64(page(key)) });
  expect(credentials.mask(resource('hunter2&amp;co')) === resource(MASK)).toBe(true);
});
