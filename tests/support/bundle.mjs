// Bundled, the scripted server starts sooner, and a test runner need not compile the product file by file.
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

export default async function bundle() {
  for (const [index, entry] of ['scripted.mjs', '../support/product.ts'].entries()) {
    await build({
      configFile: false,
      root: fileURLToPath(new URL('../servers', import.meta.url)),
      logLevel: 'warn',
      ssr: { noExternal: true, external: ['playwright-core'] },
      build: {
        ssr: entry,
        target: 'node20',
        outDir: 'bundled',
        emptyOutDir: index === 0,
        minify: index === 0,
      },
    });
  }
}
