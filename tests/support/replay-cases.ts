// Changes to a server that a replay must notice. Each recording presses Redeploy for billing and then for search.
import { panel } from './recordings';
import { text } from './widgets';

const RANDOM = '{ service, key: crypto.randomUUID(), at: new Date().toISOString(), nonce: Math.random() }';

/** By name: the server that was recorded, and the one that it is replayed against. */
export const REPLAY_CASES = Object.fromEntries(
  Object.entries({
    same: [{}, {}],
    arguments: [{}, { args: '{ service: service.replace("search", "find") }' }],
    outcome: [{}, { deploy: { result: { content: [text('No capacity')], isError: true } } }],
    error: [{}, { also: `setTimeout(() => { throw new Error('<Late>'); }, 100);` }],
    repeat: [
      {},
      {
        also: `document.addEventListener('click', () => setTimeout(() => call('deploy', { service }), 250), { once: true });`,
      },
    ],
    nonce: [{ args: RANDOM }, { args: RANDOM, services: ['search', 'mail', 'billing', 'api'] }],
  }).map(([name, pair]) => [name, pair.map(panel)]),
);
