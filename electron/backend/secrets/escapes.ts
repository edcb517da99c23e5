import { decodeHTMLStrict } from 'entities/decode';

const ESCAPE =
  /\\(?:u[\da-f]{4}|x[\da-f]{2}|[\\/"'nrt])|%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z]\w{1,30});/gi;
const CONTROLS: Record<string, string | undefined> = { n: '\n', r: '\r', t: '\t' };
/** A URL, in HTML, in JSON, in JSON. */
const MAX_DEPTH = 4;

export interface Unescaped {
  text: string;
  /** Where a position in this text is in the original. */
  sourceIndex(index: number): number;
}

/** The text as it is, and then with one more level of JSON, HTML and URL escapes decoded each time. */
export function unescapedForms(original: string): Unescaped[] {
  let form: Unescaped = { text: original, sourceIndex: (index) => index };
  const forms = [form];
  while (forms.length <= MAX_DEPTH) {
    const outer = form;
    const text = outer.text.replace(ESCAPE, decode);
    if (text === outer.text) break;
    let positions: Uint32Array | undefined;
    form = {
      text,
      sourceIndex: (index) => outer.sourceIndex((positions ??= positionsIn(outer.text))[index] ?? 0),
    };
    forms.push(form);
  }
  return forms;
}

function decode(escape: string): string {
  if (escape[0] === '&') return decodeHTMLStrict(escape);
  if (escape[0] === '%') return Buffer.from(escape.replaceAll('%', ''), 'hex').toString();
  if (escape.length > 2) return String.fromCharCode(parseInt(escape.slice(2), 16));
  return CONTROLS[escape.slice(1)] ?? escape.slice(1);
}

/** For each position in the decoded text, its end included, the one in the escaped text. */
function positionsIn(escaped: string): Uint32Array {
  const positions = new Uint32Array(escaped.length + 1);
  let [from, to] = [0, 0];
  for (const { 0: escape, index } of escaped.matchAll(ESCAPE)) {
    const decoded = decode(escape);
    if (decoded === escape) continue;
    while (from < index) positions[to++] = from++;
    positions.fill(index, to, (to += decoded.length));
    from += escape.length;
  }
  while (from <= escaped.length) positions[to++] = from++;
  return positions;
}
