import { describe, expect, test as base } from 'vitest';
import { reasonAgainstProbe } from '../../cli/proxy/probe-policy';
import { openRecording } from '../../electron/backend/launch/open-recording';
import { exportRecording } from '../../electron/backend/recordings/write';
import { ProxyWatch } from '../../electron/backend/window/proxy-watch';
import { Workspace } from '../../electron/backend/workspace';
import { HOST_PROFILES } from '../../shared/hosts/profiles';
import { nearestProfile } from '../../shared/proxy/real-host';
import { buildDirectives, formatPolicy, readDomains } from '../../shared/widgets/csp';
import {
  CaptureWriter,
  fromHost,
  fromWidget,
  gets,
  handshake,
  healthy,
  paint,
  probe,
  RESULT,
  SHOW,
  UI,
  URI,
} from '../support/capture-file';
import { distDir, root, Scene } from '../support/scene';

const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Vitest reads a fixture's dependencies from this pattern
  judge: async ({}, use) => {
    const scene = new Scene();
    await use(async (write, options) => {
      const dataDir = scene.folder();
      write(new CaptureWriter(dataDir, options), dataDir);
      const workspace = new Workspace({ distDir, cwd: root });
      scene.cleanUps.push(() => workspace.close());
      await new ProxyWatch(workspace, dataDir).read();
      const rules = await workspace.ruleRunner();
      const verdictOf = (serverId, host = 'auto') => {
        const runId = workspace.runs.all().findLast((run) => run.serverId === serverId)?.id;
        const diagnosis = rules.diagnose({ serverId, runId, host });
        expect(diagnosis.findings.filter(({ fault }) => !fault)).toEqual([]);
        return {
          ...diagnosis,
          found: diagnosis.findings
            .filter(({ rule, severity }) => severity !== 'info' || rule.startsWith('proxy/'))
            .map(({ rule, severity, fault }) => `${rule} ${severity} ${fault}`),
          notPassed: diagnosis.stages
            .filter(({ state }) => state !== 'passed')
            .map(({ name, state }) => `${name} ${state}`),
        };
      };
      return { workspace, verdictOf, ...verdictOf(workspace.servers.all()[0].state.id) };
    });
    await scene.end();
  },
});

const CDN = 'https://cdn.example.com';
const DECLARED = { _meta: { ui: { csp: { resourceDomains: [CDN] } } } };
const SKYBRIDGE = { ...SHOW, _meta: { 'openai/outputTemplate': URI } };
const policy = (csp, additions = {}) => ({
  kind: 'policy',
  text: formatPolicy(buildDirectives(readDomains(csp).domains, additions)),
});
const blocked = (url) => probe({ type: 'violation', directive: 'script-src-elem', blocked: url, sample: '' });
const thrown = (message) => probe({ type: 'error', origin: 'error', message });
const without = (key) => ({ ...RESULT, [key]: undefined });
const unseen = (...names) => names.map((name) => `${name} unseen`);
const WIDGET_SIDE = unseen('loaded', 'handshake', 'input', 'result', 'painted');

describe('a fault that only the proxy can see', () => {
  test.for([
    [
      'no UI extension',
      (c) => c.connect({ name: 'Chat', capabilities: {} }).call(),
      'proxy/no-ui-extension error host',
      'linked',
    ],
    [
      'a template that is never read',
      (c) => c.connect().call(),
      'proxy/template-not-read error host',
      'template',
    ],
    [
      'a template under a key that the host does not read',
      (c) => c.connect({ tools: [{ ...SHOW, _meta: { 'ui/resourceUri': URI } }] }).call(),
      'proxy/template-not-read error user',
      'linked',
    ],
    [
      'an older copy than the host read last',
      (c) => c.connect().read().wait(5000).read({ stamp: 'v2' }).call().frame(healthy(), 'v1'),
      'proxy/cached-template error host',
      'template',
    ],
    [
      'a copy from before the server said that it changed',
      (c) =>
        c
          .connect()
          .read()
          .say('server', { method: 'notifications/resources/updated', params: { uri: URI } })
          .call()
          .frame(healthy()),
      'proxy/cached-template error host',
      'template',
    ],
    [
      'a dropped field that the widget dies of',
      (c) =>
        c
          .connect()
          .read()
          .call()
          .frame([
            ...handshake(),
            ...gets(without('_meta')),
            thrown("TypeError: Cannot read properties of undefined (reading 'rows')"),
          ]),
      'proxy/dropped-field error host',
      'result',
    ],
    [
      'a result that is never sent',
      (c) =>
        c
          .connect()
          .read()
          .call()
          .wait(3000)
          .frame([...handshake(), paint('Loading…')]),
      'proxy/no-result error host',
      'result',
    ],
    [
      'a policy that blocks a declared origin',
      (c) =>
        c
          .connect()
          .read(DECLARED)
          .call()
          .frame([
            { kind: 'loaded' },
            policy({}),
            blocked(`${CDN}/app.js`),
            { kind: 'stand-in' },
            ...gets().slice(1),
          ]),
      'proxy/other-policy error host',
      'handshake',
    ],
    [
      'an origin that was never declared',
      (c) =>
        c
          .connect()
          .read()
          .call()
          .frame([
            { kind: 'loaded' },
            policy({}),
            blocked(`${CDN}/app.js`),
            { kind: 'stand-in' },
            ...gets().slice(1),
          ]),
      'csp/undeclared-origin error user',
      'handshake',
    ],
    [
      'a widget that throws before its handshake',
      (c) =>
        c
          .connect()
          .read()
          .call()
          .frame([thrown('Error: boom'), { kind: 'loaded' }, { kind: 'stand-in' }, ...gets().slice(1)]),
      'script/error error user',
      'handshake',
    ],
  ])('%s', async ([, write, finding, stage], { judge }) => {
    const { found, stages, findings } = await judge(write);
    expect(found).toEqual([finding]);
    expect(stages.filter(({ state }) => state === 'failed')).toEqual([
      { name: stage, state: 'failed', reason: findings[0].message },
    ]);
  });

  test.for([
    [
      'a dropped field that the widget does without',
      (c) =>
        c
          .connect()
          .read()
          .call()
          .frame([...handshake(), ...gets(without('_meta')), paint('Rain in Oslo')]),
      'proxy/dropped-field warning host',
    ],
    [
      'a policy that lacks an origin not yet used',
      (c) =>
        c
          .connect()
          .read(DECLARED)
          .call()
          .frame(healthy(policy({}))),
      'proxy/other-policy warning host',
    ],
    [
      'a policy that allows more',
      (c) =>
        c
          .connect()
          .read()
          .call()
          .frame(healthy(policy({ connectDomains: [CDN] }))),
      'proxy/other-policy info host',
    ],
    [
      'a copy from before the capture',
      (c) => c.connect().call().frame(healthy()),
      'proxy/cached-template warning host',
    ],
    [
      'a restart by --watch, which may not have changed the template',
      (c) =>
        c
          .connect()
          .read()
          .line('note', { text: 'server.js changed.' })
          .say('server', { method: 'notifications/resources/list_changed' })
          .say('server', { method: 'notifications/resources/updated', params: { uri: URI } })
          .call()
          .frame(healthy()),
      'proxy/cached-template info host',
    ],
    [
      'no UI extension, before any call',
      (c) => c.connect({ name: 'Chat', capabilities: {} }),
      'proxy/no-ui-extension warning host',
    ],
    [
      'a request that the host refuses',
      (c) =>
        c
          .connect()
          .read()
          .call()
          .frame(
            healthy(
              fromWidget({ id: 2, method: 'ui/update-model-context', params: {} }),
              fromHost({ id: 2, error: { code: -32601, message: 'Method not found' } }),
            ),
          ),
      'message/unsupported warning host',
    ],
  ])('%s fails no stage', async ([, write, finding], { judge }) => {
    expect(await judge(write)).toMatchObject({ found: [finding], notPassed: [] });
  });
});

test.for([
  ['a healthy widget', (c) => c.connect().read().call().frame(healthy())],
  [
    'a host that shows widgets without offering the extension',
    (c) => c.connect({ name: 'Chat', capabilities: {} }).call().read().frame(healthy()),
  ],
  [
    'a template that was read earlier and is unchanged',
    (c) => c.connect().read().call().frame(healthy()).wait(9000).call().frame(healthy()),
  ],
  [
    'HTML that differs at each read',
    (c) => c.connect().call().read().read({ stamp: 'v2' }).frame(healthy(), 'v1'),
  ],
  [
    'metadata that is meant for the host',
    (c) =>
      c
        .connect()
        .read()
        .call({ ...RESULT, _meta: { 'openai/closeWidget': false } })
        .frame([...handshake(), ...gets(without('_meta')), paint('Rain in Oslo')]),
  ],
  [
    'a host’s known additions to the policy',
    (c) =>
      c
        .connect({ name: 'claude-ai' })
        .read(DECLARED)
        .call()
        .frame(healthy(policy({ resourceDomains: [CDN] }, HOST_PROFILES.claude.cspAdditions))),
  ],
  [
    'a mime type that the profile would refuse, and the host took',
    (c) => c.connect({ name: 'claude-ai' }).read({ mimeType: 'text/html' }).call().frame(healthy()),
  ],
])('%s is no fault', async ([, write], { judge }) => {
  expect(await judge(write)).toMatchObject({ found: [], notPassed: [], isSettled: true });
});

test('the Apps SDK needs no UI extension in ChatGPT', async ({ judge }) => {
  const chatGpt = { name: 'openai-mcp', capabilities: {}, tools: [SKYBRIDGE] };
  expect((await judge((c) => c.connect(chatGpt))).found).toEqual([]);
  const { found } = await judge((c) => c.connect(chatGpt).read({ mimeType: 'text/html+skybridge' }).call(), {
    hasProbe: false,
  });
  expect(found).toEqual(['proxy/unseen info none']);
});

test.for([
  [
    '--no-probe',
    (c) => c.connect().read().call(),
    { hasProbe: false },
    'proxy/unseen info none',
    '--no-probe',
  ],
  [
    'a host that lets nothing through',
    (c) => c.connect().read().call(),
    {},
    'proxy/unseen warning unknown',
    'lets none',
  ],
  [
    'a host that would show the tool to its model',
    (c) =>
      c
        .connect({ name: 'cursor-vscode' })
        .line('note', { text: reasonAgainstProbe({ name: 'cursor-vscode', capabilities: UI }) })
        .read()
        .call(),
    {},
    'proxy/unseen info host',
    'to its model',
  ],
])(
  'with %s, the widget’s stages neither pass nor fail',
  async ([, write, options, finding, words], { judge }) => {
    const { found, notPassed, real, isPainted } = await judge(write, options);
    expect({ found, notPassed, isPainted }).toEqual({
      found: [finding],
      notPassed: WIDGET_SIDE,
      isPainted: false,
    });
    expect(real.whyUnseen).toContain(words);
  },
);

test('a live host is given time to read the template', async ({ judge }) => {
  const { found, notPassed, real } = await judge((c) => c.connect().call(), {
    pid: process.pid,
    time: Date.now() + 60_000,
  });
  expect(found).toEqual([]);
  expect(notPassed[0]).toBe('template pending');
  expect(real.isWaiting).toBe(true);
});

test('a template that was read before the server restarted is only mentioned', async ({ judge }) => {
  const { found, notPassed } = await judge((first, dataDir) => {
    first.connect().read().end();
    new CaptureWriter(dataDir, { time: first.time + 5000 }).connect().call().frame(healthy());
  });
  expect({ found, notPassed }).toEqual({ found: ['proxy/cached-template info host'], notPassed: [] });
});

test('a recording of a proxied server opens with its verdict', async ({ judge }) => {
  const { workspace, verdictOf, found } = await judge((c) =>
    c
      .connect()
      .read(DECLARED)
      .call()
      .frame(healthy(policy({}))),
  );
  openRecording(workspace, {
    name: 'real.jsonl',
    base64: Buffer.from(exportRecording(workspace, 's1')).toString('base64'),
  });
  expect(found).toHaveLength(1);
  expect(verdictOf('s2', 'vscode').found).toEqual(found);
});

test.for([
  ['Visual Studio Code - Insiders', {}, 'vscode'],
  ['other', { hostInfoName: 'Claude' }, 'claude'],
  ['other', { capabilities: { experimental: { 'openai/visibility': {} } } }, 'chatgpt'],
  ['code-server', { capabilities: HOST_PROFILES.vscode.client.capabilities }, 'vscode'],
  ['mcp', {}, 'auto'],
  ['mcp', { hostInfoName: 'Le Chat' }, 'le-chat'],
  [undefined, { capabilities: UI }, 'auto'],
])('the nearest profile to %s with %j is %s', ([name, signs, id]) => {
  expect(nearestProfile(Object.values(HOST_PROFILES), name, signs)).toBe(id);
});
