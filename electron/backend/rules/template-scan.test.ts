import { expect, test } from 'vitest';
import { scanTemplate } from './template-scan';

const scanModule = (code) => scanTemplate(`<script type="module">${code}</script>`);

test.for(['await 1; for await (const part of []);', 'export const url = import.meta.url', 'a.await // end'])(
  'the module %s is healthy',
  (code) => expect(scanModule(code).syntaxErrors).toEqual([]),
);

test.for([
  'await 1; return',
  'function load() { await fetch("/") }',
  'function a() {} function a() {}',
  'with (a) {}',
  'let await = 1',
  'a() } { b()',
])('the module %s has a syntax error', (code) => expect(scanModule(code).syntaxErrors).toHaveLength(1));

test('a module’s imports are found', () => {
  expect(scanModule('await 1;\nimport a from "react"; import "./b.js"')).toMatchObject({
    bareImports: [{ text: 'react', line: 2 }],
    references: [{ url: './b.js' }],
  });
});
