import { join } from 'node:path';
import { cli } from './scene';
import { page, withEmbedded, withSkybridge, withTemplate } from './widgets';

/** Each gives a widget `call(name, args)`, which resolves to the result's text. */
const DIALECTS = {
  'MCP Apps': [
    withTemplate,
    `connect(); const send = (name, args) => request('tools/call', { name, arguments: args });`,
  ],
  'Apps SDK': [withSkybridge, `const send = (name, args) => openai.callTool(name, args);`],
  'MCP-UI': [
    withEmbedded,
    `const send = (toolName, params) => new Promise((resolve, reject) => {
      const messageId = crypto.randomUUID();
      addEventListener('message', ({ data }) => data.type === 'ui-message-response' && data.messageId === messageId && (data.payload.error ? reject(data.payload.error) : resolve(data.payload.response)));
      post({ type: 'tool', messageId, payload: { toolName, params } });
    });`,
  ],
};
export const DIALECT_NAMES = Object.keys(DIALECTS);

/** A server whose widget runs this script and may call `deploy`, `poll` and `wipe`. */
export function serverWith(script, { dialect = 'MCP Apps', body = '', deploy = {}, resource } = {}) {
  const [wrap, bridge] = DIALECTS[dialect];
  const _meta = { 'openai/widgetAccessible': true };
  const call = 'const call = (name, args = {}) => send(name, args).then(({ content }) => content[0].text);';
  return wrap(page(bridge + call + script, body), {
    resource,
    tools: [
      { name: 'deploy', _meta, ...deploy },
      { name: 'poll', _meta },
      { name: 'wipe', _meta },
    ],
  });
}

/** Rows with one Redeploy button each. */
export function panel({
  services = ['api', 'search', 'billing'],
  args = '{ service }',
  also = '',
  ...options
} = {}) {
  const script = `for (const service of ${JSON.stringify(services)}) {
    const row = document.body.appendChild(document.createElement('p'));
    row.append(service + ' ', Object.assign(document.createElement('button'), { textContent: 'Redeploy', onclick: async () => {
      if (service === 'search') { ${also} }
      await call('deploy', ${args});
      row.append(Object.assign(document.createElement('b'), { textContent: 'Done with ' + service }));
    } }));
  }`;
  return serverWith(script, options);
}

export async function redeploy({ widget }, service) {
  await widget.locator('p', { hasText: service }).getByRole('button').click();
  await widget.getByText(`Done with ${service}`).waitFor();
}

/** Exports from the window once the journal has this text as what a gesture made appear. Returns the file's path. */
export async function exportRecording(inspector, lastText, method = 'text') {
  const { page: window, scene, log } = inspector;
  await log.getByRole('button', { name: 'Host', exact: true }).click();
  await (
    await inspector.find(lastText)
  )
    .filter({ has: window.getByText(method, { exact: true }) })
    .first()
    .waitFor();
  const download = window.waitForEvent('download');
  await inspector.button('Export a recording').click();
  // A dialog comes first when something is masked.
  const confirm = inspector.button('Export');
  if (
    await Promise.race([
      download.then(() => false),
      confirm.waitFor().then(
        () => true,
        () => false,
      ),
    ])
  )
    await confirm.click();
  const path = join(scene.folder(), 'loop.jsonl');
  await (await download).saveAs(path);
  return path;
}

/** Runs `widgetscope test --json` in a folder of its own. `failed` is the step that failed. */
export async function replay(scene, args, env = {}) {
  const cwd = scene.folder();
  const { exited, output } = scene.start([cli, 'test', '--json', '--data-dir', cwd, ...args], {
    cwd,
    env: { ...process.env, FORCE_COLOR: undefined, ...env },
  });
  const code = await exited;
  const recordings = output.stdout ? JSON.parse(output.stdout).recordings : [];
  const steps = recordings.flatMap((recording) => recording.steps);
  return { code, ...output, cwd, recordings, steps, failed: steps.find(({ status }) => status === 'failed') };
}
