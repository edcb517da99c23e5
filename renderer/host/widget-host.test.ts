import { afterEach, expect, test, vi } from 'vitest';
import { HOST_PROFILES } from '../../shared/hosts/profiles';
import { WidgetHost } from './widget-host';

const teardown = vi.hoisted(() => vi.fn(async () => undefined));
vi.mock('./widget-mount', () => ({
  WidgetMount: class {
    view = {};
    dispose = teardown;
    setSituation() {}
  },
}));
afterEach(() => vi.unstubAllGlobals());

const resource = { uri: 'ui://card', mimeType: 'text/html', text: '<p>Card</p>' };
const RESPONSE = JSON.stringify({ result: { content: [{ type: 'resource', resource }] } });

function showRun(readCapture) {
  const profile = Object.values(HOST_PROFILES)[0];
  const services = { backend: { readCapture }, isActive: () => true };
  const host = new WidgetHost(services, { warm() {} }, { profile, conditions: {}, width: 'host' });
  host.show({ id: 'run', tool: { name: 'show' }, status: 'succeeded', resultEventId: 'result' }, 'new');
  return host;
}

const mountOf = (host) => host.state.slots[0]?.mount;

test('a run that cannot be read says why, and counts as settled', async () => {
  const host = showRun(() => Promise.reject(new Error('The log is gone')));
  await host.whenIdle();
  expect(host.state.readProblem).toBe('The run could not be read: The log is gone');
  expect(host.hasSettled).toBe(true);
});

test('a teardown that fails is reported, and later remounts still work', async () => {
  const reportError = vi.fn();
  vi.stubGlobal('reportError', reportError);
  const host = showRun(async () => RESPONSE);
  await expect.poll(() => mountOf(host)).toBeDefined();

  teardown.mockRejectedValueOnce(new Error('It would not go'));
  for (let count = 0; count < 2; count++) {
    const old = mountOf(host);
    await host.remountAfter(async () => undefined);
    await expect.poll(() => mountOf(host)).toBeDefined();
    expect(mountOf(host)).not.toBe(old);
  }
  expect(reportError).toHaveBeenCalledExactlyOnceWith(new Error('It would not go'));
});
