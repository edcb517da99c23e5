import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Linter } from 'eslint';
import tseslint from 'typescript-eslint';
import { expect, onTestFinished, test } from 'vitest';
import imports from './import-rules.mjs';

/** Writes the files, and gives the messages for the first. */
function lint(files) {
  const cwd = mkdtempSync(join(tmpdir(), 'import-rules-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  const config = {
    files: ['**/*.ts'],
    languageOptions: { parser: tseslint.parser },
    plugins: { imports },
    rules: {
      'imports/no-cycles': 'error',
      'imports/layers': ['error', { root: join(cwd, 'core'), order: ['low', 'high', 'index'] }],
    },
  };
  const [[name, text]] = Object.entries(files);
  return new Linter({ cwd }).verify(text, config, join(cwd, name)).map(({ message }) => message);
}

test.each(
  [
    (path) => `import { x } from '${path}';`,
    (path) => `import type { X } from '${path}';`,
    (path) => `export type { X } from '${path}';`,
    (path) => `export * from '${path}';`,
    (path) => `await import('${path}');`,
    (path) => `type X = import('${path}').X;`,
  ].map((write) => [write('…'), write]),
)('a cycle of %s is an error', (_name, write) => {
  expect(lint({ 'a.ts': write('./b'), 'b.ts': write('./c'), 'c.tsx': write('./a') })).toEqual([
    'Import cycle: a.ts → b.ts → c.tsx → a.ts',
  ]);
});

test('two ways to one file are no cycle', () => {
  expect(lint({ 'a.ts': "import './b'; import './c';", 'b.ts': "import './c';", 'c.ts': '' })).toEqual([]);
});

test.each([
  ['core/high/a.ts', '../low/x', []],
  ['core/low/a.ts', './x', []],
  ['core/low/a.ts', '../high/x', ['low may not import high; see docs/architecture.md.']],
  ['core/new/a.ts', '../low/x', ['Give new a place in the order in eslint.config.js.']],
  ['cli/a.ts', '../core', []],
  ['cli/a.ts', '../core/low/x', ['Import core only through its index.ts.']],
])('%s imports %s: %j', (name, path, messages) => {
  const others = { 'core/index.ts': '', 'core/low/x.ts': '', 'core/high/x.ts': '' };
  expect(lint({ [name]: `import type { X } from '${path}';`, ...others })).toEqual(messages);
});
