const HASHED_LENGTH = 3;
const HASH_SIZE = 1 << 15;

/** A hash of the last three characters. */
const roll = (hash: number, code: number): number => ((hash << 5) ^ code) & (HASH_SIZE - 1);

/** A quick test for whether a text contains any of some words, plain or in base64. It takes one pass, however many words there are. */
export class Hints {
  private readonly short: string[] = [];
  private readonly isUsed = new Uint8Array(HASH_SIZE);
  private readonly byHash = new Map<number, string[]>();

  constructor(words: string[]) {
    for (const hint of new Set(words.flatMap((word) => [word, ...base64Forms(word)]))) {
      if (hint.length < HASHED_LENGTH) {
        this.short.push(hint);
        continue;
      }
      const hash = Buffer.from(hint.slice(0, HASHED_LENGTH)).reduce(roll, 0);
      this.isUsed[hash] = 1;
      this.byHash.set(hash, [...(this.byHash.get(hash) ?? []), hint]);
    }
  }

  occurIn(text: string): boolean {
    if (this.short.some((hint) => text.includes(hint))) return true;
    const { isUsed, byHash } = this;
    for (let index = 0, hash = 0; byHash.size > 0 && index < text.length; index++) {
      hash = roll(hash, text.charCodeAt(index));
      if (!isUsed[hash]) continue;
      for (const hint of byHash.get(hash) ?? [])
        if (text.startsWith(hint, index + 1 - HASHED_LENGTH)) return true;
    }
    return false;
  }
}

/** A word has three base64 forms, depending on its offset. The characters at each end depend on the neighbours, and are dropped. */
function base64Forms(word: string): string[] {
  return [0, 1, 2].map((shift) =>
    Buffer.from(' '.repeat(shift) + word)
      .toString('base64')
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + word.length) * 4) / 3)),
  );
}
