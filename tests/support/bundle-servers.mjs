// Hundreds of tests start `scripted.mjs`, and bundled it starts sooner.
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

export default async function bundleServers() {
  await build({
    configFile: false,
    root: fileURLToPath(new URL('../servers', import.meta.url)),
    logLevel: 'warn',
    ssr: { noExternal: true },
    build: { ssr: 'scripted.mjs', target: 'node20', outDir: 'bundled', minify: true },
  });
}
