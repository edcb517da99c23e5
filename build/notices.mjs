// The notices of other people's code, gathered from every bundle. Vite's own list leaves out workers, fonts and NOTICE files.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './run.mjs';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(licen[cs]e|copying|notice|third-?party)/i;
/** A package that was itself bundled names what it took in. */
const INLINED_PACKAGE = /^\/\/#region .*node_modules\/((?:@[^/]+\/)?[^/]+)\//gm;
const LICENCE_COMMENT = /\/\*[*!]\s*@license[^]*?\*\//g;

/** Fonts, by the start of the file's name. Their packages give no notice for them. */
const FONTS = {
  codicon:
    'Codicons (https://github.com/microsoft/vscode-codicons), copyright Microsoft Corporation, unchanged.\n' +
    'Licensed under CC BY 4.0: https://creativecommons.org/licenses/by/4.0/',
};

/** By package folder, the licence comments in its bundled files. */
const packages = new Map();
const fonts = new Set();

function addModule(id) {
  const [path] = id.split('?');
  const [folder] = PACKAGE_FOLDER.exec(path.replaceAll('\\', '/')) ?? [];
  if (!folder || id.startsWith('\0')) return;
  const source = readFileSync(path, 'utf8');
  const add = (to, comments) => packages.set(to, new Set([...(packages.get(to) ?? []), ...comments]));
  add(folder, source.match(LICENCE_COMMENT) ?? []);
  for (const [, name] of source.matchAll(INLINED_PACKAGE)) add(join(root, 'node_modules', name), []);
}

/** A Vite plugin that notes what goes into a bundle. */
export const collectNotices = () => ({
  name: 'collect-notices',
  generateBundle: {
    // Ahead of the plugin that folds a widget's scripts into its HTML.
    order: 'pre',
    handler(_, bundle) {
      for (const { fileName, moduleIds = [] } of Object.values(bundle)) {
        moduleIds.forEach(addModule);
        if (/\.(ttf|otf|woff2?)$/.test(fileName)) fonts.add(fileName);
      }
    },
  },
});

/** For a package that ships no licence file. */
function declaredLicence({ name, license, author }) {
  if (!license) throw new Error(`${name} is bundled, and names no licence.`);
  const copyright = `Copyright (c) ${author?.name ?? (author || `the authors of ${name}`)}`;
  if (license !== 'MIT')
    return `${copyright}\nLicensed under ${license}: https://spdx.org/licenses/${license}.html`;
  return readFileSync(join(root, 'LICENSE'), 'utf8')
    .trim()
    .replace(/^Copyright .*/m, () => copyright);
}

function packageNotice([folder, comments]) {
  if (!existsSync(folder))
    throw new Error(`${folder} is bundled but not installed, so its notice is unknown.`);
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const { name, license } = manifest;
  const texts = readdirSync(folder)
    .filter((file) => NOTICE_FILE.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').replaceAll('\r', '').trim());
  if (texts.length === 0) texts.push(declaredLicence(manifest));
  return section(license ? `${name} (${license})` : name, [...texts, ...[...comments].sort()]);
}

function fontNotice(fileName) {
  const name = Object.keys(FONTS).find((start) => fileName.startsWith(`assets/${start}`));
  if (!name) throw new Error(`The font ${fileName} needs a notice in build/notices.mjs.`);
  return section(`${name} (font)`, [FONTS[name]]);
}

const section = (title, texts) => [`======== ${title}`, ...texts].join('\n\n');

/** The text of the notices file, once every bundle has been built. */
export function notices() {
  const sections = new Set([...[...packages].map(packageNotice), ...[...fonts].map(fontNotice)]);
  return `${['Widgetscope bundles the following work, under these terms.', ...[...sections].sort()].join('\n\n\n')}\n`;
}
