// Which parts of the source may import which. docs/architecture.md draws the same order.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { checkImports } from './import-rules.mjs';
import { root } from './run.mjs';

const folder = (...names) => ({
  pattern: new RegExp(`^\\.\\.?/(.*/)?(${names.join('|')})/`),
  message: 'Imports run one way; see docs/architecture.md.',
});
const NODE = { pattern: /^node:/, message: 'This code also runs where there is no Node.' };
const ELECTRON = { pattern: /^electron$/, message: 'Only the desktop shell imports Electron.' };
const REACT = {
  pattern: /^(react|react-dom|zustand)(\/|$)/,
  message: 'Only panes, the kit and stores use React.',
};
const MCP = { pattern: /^@modelcontextprotocol\//, message: 'The kit knows nothing of MCP.' };
const OUTSIDE_PAGE = [NODE, ELECTRON, folder('api', 'cli', 'driver', 'electron', 'examples')];

/** What each folder may not import. */
const bans = {
  shared: [...OUTSIDE_PAGE, REACT, folder('renderer')],
  api: [ELECTRON, folder('renderer', 'cli', 'desktop', 'examples')],
  cli: [ELECTRON, folder('renderer', 'api', 'desktop', 'examples')],
  driver: [ELECTRON, folder('renderer', 'api', 'cli', 'desktop', 'examples')],
  electron: [folder('renderer', 'cli', 'driver', 'examples')],
  'electron/backend': [ELECTRON, folder('desktop')],
  renderer: OUTSIDE_PAGE,
  'renderer/stores': [folder('panes', 'kit')],
  'renderer/host': [REACT, folder('panes', 'kit', 'stores')],
  'renderer/sandbox': [REACT, folder('panes', 'kit', 'stores', 'host')],
  'renderer/measure': [REACT, folder('panes', 'kit', 'stores', 'host', 'sandbox')],
  'renderer/kit': [MCP, folder('panes', 'stores', 'host', 'sandbox', 'shared')],
  examples: [ELECTRON, folder('cli', 'driver', 'electron', 'renderer', 'shared')],
};

/** A part of the backend may import only those before it. */
const layers = {
  root: 'electron/backend',
  order: [
    'secrets',
    'journal',
    'config',
    'storage',
    'http',
    'oauth',
    'sessions',
    'project',
    'servers',
    'runs',
    'models',
    'chat',
    'rules',
    'recordings',
    'proxied',
    'window',
    'workspace',
    'launch',
    'api',
    'backend',
    'index',
  ],
};

const files = globSync('**/*.{ts,tsx}', {
  cwd: root,
  ignore: ['**/node_modules', 'dist', 'release', 'test-results'],
});
const sources = new Map(files.sort().map((file) => [file, readFileSync(join(root, file), 'utf8')]));
const isTest = (file) => file.startsWith('tests/') || file.endsWith('.test.ts');
const messages = checkImports(sources, { layers, bans, isTest });
for (const message of messages) console.error(message);
process.exitCode = messages.length > 0 ? 1 : 0;
