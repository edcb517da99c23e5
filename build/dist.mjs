// `npm run dist`: builds this system's installer into release/. Further arguments go to electron-builder.
import { runOrExit } from './run.mjs';
import { installAndBuild } from './set-up.mjs';

installAndBuild();
runOrExit(
  process.execPath,
  [
    'node_modules/electron-builder/cli.js',
    '--config',
    'build/electron-builder.yml',
    '--publish',
    'never',
    ...process.argv.slice(2),
  ],
  {
    env: { ...process.env, NO_UPDATE_NOTIFIER: '1' },
  },
);
