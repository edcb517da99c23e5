import fc from 'fast-check';
import { expect, OWN_LAUNCH, test } from '../support/inspector';
import { SEED } from '../support/seed';
import { page, withSkybridge } from '../support/widgets';

const KEYS =
  'name arguments toolName params url href uri prompt content role mode state height intent requestType';
const value = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom('echo', 'inline', 'user', 'javascript:1'),
);
const body = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.dictionary(fc.constantFrom(...KEYS.split(' '), '__proto__', 'toString'), value),
  },
  { weight: 1, arbitrary: fc.jsonValue({ maxDepth: 1 }) },
);
const methodOf = (known) => fc.constantFrom(...known.split(' '), 'constructor', '__proto__', '', 'nonsense');

/** By dialect: its request with a given id, and the id that a message answers. Requests that wait for the user are left out. */
const DIALECTS = {
  'MCP Apps': {
    methods:
      'tools/call tools/list resources/read ui/message ui/open-link ui/update-model-context ui/request-display-mode ui/set-view-state ping',
    request: (id, method, params) => ({ jsonrpc: '2.0', id, method, params }),
    answered: (message) => message.jsonrpc && !message.method && message.id,
  },
  'MCP-UI': {
    methods: 'tool link prompt intent notify',
    request: (messageId, type, payload) => ({ type, messageId, payload }),
    answered: (message) => message.type === 'ui-message-response' && message.messageId,
  },
  'Apps SDK': {
    methods: 'callTool sendFollowUpMessage setWidgetState openExternal requestDisplayMode',
    request: (id, openai, params) => ({ openai, id, params }),
    answered: (message) => message.openai === 'response' && message.id,
  },
};

test(
  'in every dialect, any request gets exactly one answer, and a denied call never reaches the server',
  OWN_LAUNCH,
  async ({ inspector, scene }) => {
    // Ahead of `window.openai`, which keeps its own traffic from the widget.
    await inspector.page.addInitScript(() => {
      window.heard = [];
      addEventListener('message', ({ data }) => window.heard.push(data));
    });
    const script = withSkybridge(page(`connect().then(() => show('Ready'))`));
    script.tools[1]._meta = { 'openai/widgetAccessible': true };
    await inspector.show(script, '--consent', 'deny');
    await expect(inspector.output).toHaveText('Ready');

    for (const [dialect, { methods, request, answered }] of Object.entries(DIALECTS)) {
      const requests = fc
        .sample(fc.tuple(methodOf(methods), body), { seed: SEED, numRuns: 100 })
        .map(([method, params], index) => request(`${dialect} ${index}`, method, params));
      await inspector.output.evaluate((_, text) => {
        window.heard.length = 0;
        for (const message of JSON.parse(text)) parent.postMessage(message, '*');
      }, JSON.stringify(requests));
      const answers = async () =>
        JSON.parse(await inspector.output.evaluate(() => JSON.stringify(window.heard)))
          .map(answered)
          .filter(Boolean)
          .sort();
      await expect.poll(answers).toEqual(requests.map((_, index) => `${dialect} ${index}`).sort());
    }
    expect(scene.callCount('echo')).toBe(0);
  },
);
