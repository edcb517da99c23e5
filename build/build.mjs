// Builds everything into dist/. Each part is bundled, so the result needs no node_modules.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import { build, mergeConfig } from 'vite';
import { viteSingleFile } from 'vite-plugin-singlefile';
import { collectNotices, notices } from './notices.mjs';
import { root } from './run.mjs';

const dist = join(root, 'dist');
const examples = readdirSync(join(root, 'examples'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map((entry) => entry.name);

/** Each file adds to a command's start, so each of these is one, with what it imports and no earlier one has. */
const BACKEND_CHUNKS = Object.entries({
  'command-line': ['launch/command-line', 'recordings/read', 'recordings/recorder'],
  // All that the proxy needs.
  sessions: [
    'sessions/access',
    'sessions/server-process',
    'sessions/started-server',
    'sessions/reconnector',
    'config/examples',
    'config/server-form',
    'secrets/credentials',
    'config/server-setup',
    'config/server-identity',
    'http/network-errors',
    'http/widget-document',
    'window/capture-folder',
  ],
  backend: ['backend', 'launch/launch', 'http/control-socket'],
}).map(([name, modules]) => ({
  name,
  test: (id) => modules.some((module) => id.replaceAll('\\', '/').endsWith(`/electron/backend/${module}.ts`)),
}));

function bundle(outDir, config) {
  const common = {
    configFile: false,
    root,
    logLevel: 'warn',
    plugins: [collectNotices()],
    worker: { plugins: () => [collectNotices()] },
    build: { outDir: join(dist, outDir), emptyOutDir: false },
  };
  return build(mergeConfig(common, config));
}

function bundleForNode(outDir, input, output = {}) {
  return bundle(outDir, {
    ssr: { noExternal: true, external: ['electron', 'playwright-core', '@playwright/test'] },
    build: {
      ssr: true,
      target: 'node20',
      minify: true,
      rolldownOptions: {
        input,
        output,
        // No backend module does work at import, so each command gets only what it uses of the backend's one entry.
        treeshake: { moduleSideEffects: [{ test: /electron[\\/]backend[\\/]/, sideEffects: false }] },
      },
    },
  });
}

async function bundleSandboxScript(name) {
  const lib = {
    entry: `renderer/sandbox/${name}.ts`,
    formats: ['iife'],
    name: 'unused',
    fileName: () => `${name}.js`,
  };
  await bundle('sandbox', { build: { lib } });
  // Each is inlined, and those that go into a widget's own HTML must not move its line numbers.
  const script = readFileSync(join(dist, 'sandbox', `${name}.js`), 'utf8').trim();
  const addsLines = ['probe', 'relay', 'openai', 'trial'].includes(name) && script.includes('\n');
  // A host looks for these tags to place its own scripts and policy.
  const misleadsHosts = name === 'relay' && /<(?:html|head|body)/i.test(script);
  if (addsLines || misleadsHosts || /<\/script|<!--/i.test(script))
    throw new Error(`${name}.js cannot be inlined`);
}

function bundleWidget(source, outDir = source) {
  const folder = join(root, source);
  return bundle(outDir, {
    root: folder,
    plugins: [viteSingleFile()],
    build: {
      cssTarget: 'chrome123',
      modulePreload: false,
      rolldownOptions: { input: join(folder, 'widget.html') },
    },
  });
}

/** The public types hold nothing but declarations. They are CommonJS, which both kinds of module can import. */
function writeTypes(name) {
  const types = readFileSync(join(root, 'api', 'types', `${name}.ts`), 'utf8');
  mkdirSync(join(dist, 'types'), { recursive: true });
  writeFileSync(
    join(dist, 'types', `${name}.d.cts`),
    types.replace(/^\/\/.*\n/, '').replace("'./index'", "'./index.cjs'"),
  );
  writeFileSync(join(dist, 'types', `${name}.d.ts`), `export * from './${name}.cjs';\n`);
}

rmSync(dist, { recursive: true, force: true });
await Promise.all([
  bundle('page', {
    root: join(root, 'renderer'),
    plugins: [react()],
    // Monaco is one large chunk, loaded on demand. An older CSS target would rewrite light-dark().
    build: { chunkSizeWarningLimit: 5000, cssTarget: 'chrome123' },
  }),
  bundleForNode(
    'node',
    {
      cli: 'cli/main.ts',
      electron: 'electron/main.ts',
      'find-browser': 'driver/find-browser.ts',
      index: 'api/index.ts',
      playwright: 'api/playwright.ts',
      'server-keeper': 'api/server-keeper.ts',
    },
    {
      chunkFileNames: '[name]-[hash].js',
      codeSplitting: { groups: BACKEND_CHUNKS },
    },
  ),
  // A sandboxed preload cannot be an ES module.
  bundleForNode(
    'preload',
    { preload: 'electron/preload.ts' },
    { format: 'cjs', entryFileNames: '[name].cjs' },
  ),
  ...['proxy', 'stray', 'probe', 'relay', 'openai', 'trial', 'external-url', 'remote-dom'].map(
    bundleSandboxScript,
  ),
  ...examples
    .filter((name) => existsSync(join(root, 'examples', name, 'widget.html')))
    .map((name) => bundleWidget(`examples/${name}`)),
  bundleWidget('renderer/measure', 'measure'),
  ...examples.map((name) => bundleForNode(`examples/${name}`, { server: `examples/${name}/server.ts` })),
]);
['index', 'playwright'].forEach(writeTypes);
writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), notices());
