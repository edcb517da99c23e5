import { expect, test } from 'vitest';
import { checkImports } from './import-rules.mjs';

const lint = (files) =>
  checkImports(new Map(Object.entries(files)), {
    layers: { root: 'core', order: ['low', 'high', 'index'] },
    bans: { page: [{ pattern: /^node:/, message: 'No Node.' }] },
    isTest: (file) => file.endsWith('.test.ts'),
  });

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
  expect(lint({ 'a.ts': write('./b'), 'b.ts': write('./c'), 'c.tsx': `\n${write('./a')}` })).toEqual([
    'c.tsx:2: Import cycle: a.ts → b.ts → c.tsx → a.ts',
  ]);
});

test('two ways to one file are no cycle', () => {
  expect(lint({ 'a.ts': "import './b'; import './c';", 'b.ts': "import './c';", 'c.ts': '' })).toEqual([]);
});

test.each([
  ['core/high/a.ts', '../low/x', []],
  ['core/low/a.ts', './x', []],
  ['core/low/a.ts', '../high/x', ['low may not import high; see docs/architecture.md.']],
  ['core/low/a.test.ts', '../high/x', []],
  ['core/new/a.ts', '../low/x', ['Give new a place in the order in build/lint-imports.mjs.']],
  ['cli/a.ts', '../core', []],
  ['cli/a.ts', '../core/low/x', ['Import core only through its index.ts.']],
  ['page/kit/a.ts', 'node:fs', ['No Node.']],
  ['pages/a.ts', 'node:fs', []],
])('%s imports %s: %j', (name, path, messages) => {
  const others = { 'core/index.ts': '', 'core/low/x.ts': '', 'core/high/x.ts': '' };
  expect(lint({ [name]: `import type { X } from '${path}';`, ...others })).toEqual(
    messages.map((message) => `${name}:1: ${message}`),
  );
});
