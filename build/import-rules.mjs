// ESLint rules for how files may import each other. Type-only and dynamic imports count too.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import ts from 'typescript';

const ENDINGS = ['.ts', '.tsx', '/index.ts'];

/** The source file that a relative import names. */
function resolveImport(specifier, importer) {
  if (!specifier.startsWith('.')) return undefined;
  const base = resolve(dirname(importer), specifier);
  return ENDINGS.map((ending) => resolve(base + ending)).find((path) => existsSync(path));
}

/** Calls `check` with each source file that the linted one imports, and reports what it returns. */
function checkImports(context, check) {
  const visit = ({ source }) => {
    const target = typeof source?.value === 'string' && resolveImport(source.value, context.filename);
    const message = target && check(target);
    if (message) context.report({ node: source, message });
  };
  return {
    'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration, TSImportType': visit,
  };
}

/** By a file's text, so that it stays right in an editor. */
const specifiersByText = new Map();

function importsOf(file) {
  const text = readFileSync(file, 'utf8');
  if (!specifiersByText.has(text))
    specifiersByText.set(
      text,
      ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName),
    );
  return specifiersByText.get(text).flatMap((specifier) => resolveImport(specifier, file) ?? []);
}

/** A chain of imports from `file` to `goal`. `cleared` holds the files that have been searched. */
function findChain(file, goal, cleared) {
  if (file === goal) return [goal];
  if (cleared.has(file)) return undefined;
  cleared.add(file);
  for (const next of importsOf(file)) {
    const rest = findChain(next, goal, cleared);
    if (rest) return [file, ...rest];
  }
  return undefined;
}

const noCycles = {
  create(context) {
    const cleared = new Set();
    return checkImports(context, (target) => {
      const chain = findChain(target, context.filename, cleared);
      const names = chain && [context.filename, ...chain].map((file) => relative(context.cwd, file));
      return names && `Import cycle: ${names.join(' → ')}`;
    });
  },
};

/** Inside `root`, a part imports only those before it in `order`. From outside, only `index` may be imported. */
const layers = {
  meta: { schema: [{ type: 'object', required: ['root', 'order'] }] },
  create(context) {
    const [{ root, order }] = context.options;
    const partOf = (file) => {
      const [first] = relative(root, file).split(sep);
      return first === '..' ? undefined : first.replace(/\.ts$/, '');
    };
    const own = partOf(context.filename);
    return checkImports(context, (target) => {
      const part = partOf(target);
      if (part === undefined) return undefined;
      if (own === undefined)
        return part !== 'index' && `Import ${relative(context.cwd, root)} only through its index.ts.`;
      const unlisted = [own, part].find((name) => !order.includes(name));
      if (unlisted) return `Give ${unlisted} a place in the order in eslint.config.js.`;
      return (
        order.indexOf(part) > order.indexOf(own) && `${own} may not import ${part}; see docs/architecture.md.`
      );
    });
  },
};

export default { rules: { 'no-cycles': noCycles, layers } };
