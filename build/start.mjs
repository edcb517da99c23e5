// `npm start`: sets up whatever is missing, then hands over to the `widgetscope` command.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root, run, say } from './run.mjs';
import { installAndBuild } from './set-up.mjs';

function fetchElectronRuntime() {
  const { argv, env, platform } = process;
  const ownArguments = argv.slice(2, argv.includes('--') ? argv.indexOf('--') : undefined);
  const needsNoWindow = ownArguments.some((word) =>
    /^(check|test|servers|--browser|--no-open|--port(=.*)?|--help|-h|--version)$/.test(word),
  );
  const lacksDisplay = platform === 'linux' && !env.DISPLAY && !env.WAYLAND_DISPLAY;
  const folder = join(root, 'node_modules', 'electron');
  if (
    needsNoWindow ||
    lacksDisplay ||
    env.ELECTRON_OVERRIDE_DIST_PATH ||
    existsSync(join(folder, 'path.txt'))
  )
    return;
  say("Fetching Electron's runtime…");
  // If this fails, the command says that the runtime is missing and uses the browser.
  run(process.execPath, [join(folder, 'install.js')], { stdio: 'ignore', timeout: 300_000 });
}

installAndBuild();
fetchElectronRuntime();
// npm moves to the project's folder, but a server's paths are relative to where the user stood.
process.chdir(process.env.INIT_CWD ?? '.');
await import('../dist/node/cli.js');
