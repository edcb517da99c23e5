import { normalizeScreenText } from '../../../shared/recording/compare';
import { escapeRegExp } from '../../../shared/text';
import { nodesUnder, parentOf, textPieces } from './dom';
import { elementsNamed, FEW } from './name-filter';
import { elementsWithRole } from './role-and-name';

const ROWS = 'li,tr,[role=row],[role=listitem],article,fieldset';

/** The elements of one role and name, and the rows that tell them apart. A row is read only when it is needed. */
export class Duplicates {
  readonly elements: Element[];
  /** For each duplicate and its ancestors, whether it holds more than one. */
  private readonly isShared = new Map<Node, boolean>();
  private readonly holdsShadow = new Set<Node>();
  private readonly rawTexts: string[] = [];
  private markup?: string;

  constructor(role: string, name: string) {
    const { elements, shadowHosts } = elementsWithRole(role);
    const found = role === 'document' ? [document.body] : elementsNamed(name, elements);
    // A wrapper has the text of what it wraps. Going backwards, that is met first.
    this.elements = found
      .reverse()
      .filter((duplicate) => !this.isShared.has(duplicate) && this.add(duplicate))
      .reverse();
    for (const host of shadowHosts)
      for (
        let holder: Element | undefined = host;
        holder && !this.holdsShadow.has(holder);
        holder = parentOf(holder)
      )
        this.holdsShadow.add(holder);
  }

  /** The text around a duplicate: that of the widest element which holds no other, or else of what comes just before it. */
  rowText(index: number): string[] {
    const duplicate = this.elements[index];
    if (!duplicate) return [];
    const row = this.rowOf(duplicate);
    const own = new Set(textPieces(duplicate));
    const pieces = textPieces(row).filter((piece) => !own.has(piece));
    if (pieces.length > 0 || this.elements.length === 1) return pieces;
    return this.nodesBefore(row).flatMap((node) => textPieces(node));
  }

  /** No other duplicate's row has this piece of text. */
  isOnlyInRow(piece: string, position: number): boolean {
    const wanted = normalizeScreenText(piece);
    if (this.elements.length > FEW && this.isOnceInMarkup(wanted)) return true;
    const isOtherRow = (pieces: string[], index: number): boolean =>
      index !== position && pieces.some((other) => normalizeScreenText(other) === wanted);
    return this.findRow([piece], isOtherRow) === -1;
  }

  /** The first duplicate whose row passes a test, or -1. Only rows that have all of these phrases are read. */
  findRow(phrases: string[], isWanted: (pieces: string[], index: number) => boolean): number {
    const patterns = phrases
      .flatMap((phrase) => normalizeScreenText(phrase).split(/<time>|<uuid>/))
      .map((part) => new RegExp(withAnySpacing(part)));
    return this.elements.findIndex((duplicate, index) => {
      const text = (this.rawTexts[index] ??= this.rawText(duplicate));
      return patterns.every((pattern) => pattern.test(text)) && isWanted(this.rowText(index), index);
    });
  }

  /** One search of the markup spares reading thousands of rows. It has no shadow trees, and escapes some signs. */
  private isOnceInMarkup(text: string): boolean {
    if (this.holdsShadow.size > 0 || /[&<>]/.test(text)) return false;
    // A comment's opening cannot be written out in an inline script.
    // oxlint-disable-next-line no-restricted-properties -- the markup is only searched, and never parsed or shown
    this.markup ??= document.body.innerHTML.replace(/<!-{2}.*?-->/gs, '').replaceAll('&nbsp;', ' ');
    return this.markup.match(new RegExp(`>\\s*${withAnySpacing(text)}\\s*<`, 'gi'))?.length === 1;
  }

  private add(duplicate: Element): true {
    // Above an element that was shared already, all are.
    for (
      let holder: Element | undefined = duplicate;
      holder && !this.isShared.get(holder);
      holder = parentOf(holder)
    )
      this.isShared.set(holder, this.isShared.has(holder));
    return true;
  }

  private rowOf(duplicate: Element): Element {
    let row = duplicate;
    for (let holder = parentOf(duplicate); holder && !this.isShared.get(holder); holder = parentOf(holder)) {
      if (this.elements.length > 1) row = holder;
      else if (holder.matches(ROWS)) return holder;
    }
    return row;
  }

  private nodesBefore(row: Element): Node[] {
    const nodes: Node[] = [];
    for (let node = row.previousSibling; node && !this.isShared.has(node); node = node.previousSibling)
      nodes.push(node);
    return nodes.reverse();
  }

  /** Has whatever `rowText` can have, hidden or not, and is much quicker to get. */
  private rawText(duplicate: Element): string {
    const row = this.rowOf(duplicate);
    let text = '';
    for (const node of [...this.nodesBefore(row), row])
      text += this.holdsShadow.has(node)
        ? nodesUnder(node)
            .map(({ nodeValue }) => nodeValue)
            .join('')
        : node.textContent;
    return text.toLowerCase();
  }
}

function withAnySpacing(text: string): string {
  return escapeRegExp(text.trim()).replaceAll(' ', '\\s+');
}
