import { expect, test } from 'vitest';
import { connectRpc } from './rpc';

function remoteOf(api) {
  const listeners = [];
  const end = (side) => ({
    send: (message) => queueMicrotask(() => listeners[1 - side](message)),
    subscribe: (listener) => (listeners[side] = listener),
  });
  connectRpc(end(0), api);
  return connectRpc(end(1), {});
}

test.each([[''], ['\n'], ['{"e":"no"}\n"two"\nlines\\'], [{ text: 'a\nb' }], [undefined]])(
  'the result %j arrives as it was returned',
  async (value) => {
    expect(await remoteOf({ echo: () => value }).echo()).toEqual(value);
  },
);

test.each(['', '\n', '{"e":"no"}\n"two"\nlines\\'])(
  'an event with the payload %j arrives whole',
  async (payload) => {
    const event = { id: 'one', summary: 'a\nb', payload };
    expect(await new Promise((record) => remoteOf({ record }).record(event))).toEqual(event);
  },
);

test('an error of several lines arrives as an error', async () => {
  const remote = remoteOf({ fail: () => Promise.reject(new Error('One\ntwo')) });
  await expect(remote.fail()).rejects.toThrow('One\ntwo');
});
