// Checks how files import each other. Type-only and dynamic imports count too.
import { posix } from 'node:path';
import { parseSync, Visitor } from 'vite';

const ENDINGS = ['.ts', '.tsx', '/index.ts'];

/** What a file imports. `target` is the source file that a relative import names. */
function importsOf(file, sources) {
  const text = sources.get(file);
  const imports = [];
  const note = ({ source }) => {
    if (typeof source?.value !== 'string') return;
    const specifier = source.value;
    const candidates = specifier.startsWith('.')
      ? ENDINGS.map((ending) => posix.join(posix.dirname(file), specifier + ending))
      : [];
    const line = text.slice(0, source.start).split('\n').length;
    imports.push({ specifier, line, target: candidates.find((path) => sources.has(path)) });
  };
  new Visitor({
    ImportDeclaration: note,
    ImportExpression: note,
    ExportNamedDeclaration: note,
    ExportAllDeclaration: note,
    TSImportType: note,
  }).visit(parseSync(file, text).program);
  return imports;
}

/** One message for each import that closes a cycle. */
function findCycles(graph) {
  const messages = [];
  const cleared = new Set();
  const visit = (chain) => {
    const file = chain.at(-1);
    if (cleared.has(file)) return;
    for (const { target, line } of graph.get(file)) {
      if (chain.includes(target))
        messages.push(
          `${file}:${line}: Import cycle: ${[...chain.slice(chain.indexOf(target)), target].join(' → ')}`,
        );
      else if (target) visit([...chain, target]);
    }
    cleared.add(file);
  };
  for (const file of graph.keys()) visit([file]);
  return messages;
}

/** Inside `root`, a part imports only those before it in `order`. From outside, only `index` may be imported. */
function whyOutOfOrder(file, target, { root, order }) {
  const partOf = (path) =>
    path?.startsWith(`${root}/`) ? posix.relative(root, path).split('/')[0].replace(/\.ts$/, '') : undefined;
  const [own, part] = [partOf(file), partOf(target)];
  if (part === undefined) return undefined;
  if (own === undefined) return part === 'index' ? undefined : `Import ${root} only through its index.ts.`;
  const unlisted = [own, part].find((name) => !order.includes(name));
  if (unlisted) return `Give ${unlisted} a place in the order in build/lint-imports.mjs.`;
  return order.indexOf(part) > order.indexOf(own)
    ? `${own} may not import ${part}; see docs/architecture.md.`
    : undefined;
}

/** The bans of a folder hold for the folders inside it too. */
function whyBanned(file, specifier, bans) {
  return Object.entries(bans)
    .flatMap(([folder, ofFolder]) => (file.startsWith(`${folder}/`) ? ofFolder : []))
    .find(({ pattern }) => pattern.test(specifier))?.message;
}

/** `sources` maps each file's path to its text. Tests may import anything, but not in a cycle. */
export function checkImports(sources, { layers, bans, isTest }) {
  const graph = new Map([...sources.keys()].map((file) => [file, importsOf(file, sources)]));
  const misplaced = [...graph].flatMap(([file, imports]) =>
    (isTest(file) ? [] : imports).flatMap(({ specifier, target, line }) => {
      const reason = whyBanned(file, specifier, bans) ?? whyOutOfOrder(file, target, layers);
      return reason ? `${file}:${line}: ${reason}` : [];
    }),
  );
  return [...findCycles(graph), ...misplaced];
}
