import { unescapedForms } from './escapes';
import { Hints } from './hints';
import { isCommonText } from './secret-names';

/** Anything shorter is too much like ordinary text to be masked wherever it occurs. */
export const DISTINCT_LENGTH = 6;
/** Text that was cut without an ellipsis must end in this much of a secret. */
const CUT_LENGTH = 12;

/** What the user is shown, and may choose to keep. */
export interface SecretName {
  label: string;
  value: string;
}

/** For each way of matching, what may not come before a match, and after it. */
const NEIGHBOURS = {
  anywhere: undefined,
  word: [/[a-z\d]$/i, /^[a-z\d]/i],
  /** Not in "postgres-admins", "postgres.example.com" or "postgres://". */
  alone: [/[a-z\d][-_.]?$/i, /^(?:[-_.]?[a-z\d]|:\/)/i],
};

/** One value to look for. */
export class Secret {
  /** It is short or a common word, so it is not masked in keys, methods or ids. */
  readonly isCommon: boolean;
  /** Pieces that no escaping changes, so text without them need not be decoded. */
  readonly anchors: string[];
  private readonly forms: string[];

  constructor(
    readonly value: string,
    readonly name: SecretName,
    private readonly matching: keyof typeof NEIGHBOURS,
    /** It is masked only as the value of a JSON field of this name. */
    readonly field?: string,
  ) {
    this.isCommon = value.length < DISTINCT_LENGTH || isCommonText(value);
    // What looks like an escape in the secret is decoded along with the text around it.
    const forms = [value, value.replaceAll(' ', '+')].flatMap(unescapedForms).map(({ text }) => text);
    this.forms = [...new Set(forms)];
    this.anchors = [...new Set((field === undefined ? this.forms : [field]).map(anchorOf))];
  }

  /** The start and end of each occurrence, one that was cut off included. */
  *rangesIn(text: string): Generator<[number, number]> {
    if (this.field !== undefined) return;
    const [before, after] = NEIGHBOURS[this.matching] ?? [];
    for (const form of this.forms) {
      for (let start = text.indexOf(form); start !== -1; start = text.indexOf(form, start + 1)) {
        const end = start + form.length;
        const isJoined =
          before?.test(text.slice(Math.max(start - 2, 0), start)) || after?.test(text.slice(end, end + 2));
        if (!isJoined) yield [start, end];
      }
      if (!this.isCommon) yield* cutRanges(text, form);
    }
  }
}

/** Taken from near the start, so that a truncated secret still contains it. */
function anchorOf(secret: string): string {
  const pieces = secret.match(/[a-z\d]{1,6}/gi) ?? [];
  const [longest = ''] = pieces.slice(0, 4).sort((a, b) => Math.min(b.length, 4) - Math.min(a.length, 4));
  return longest;
}

function* cutRanges(text: string, secret: string): Generator<[number, number]> {
  const head = secret.slice(0, DISTINCT_LENGTH);
  for (let start = text.indexOf(head); start !== -1; start = text.indexOf(head, start + 1)) {
    let length = head.length;
    while (length < secret.length && text[start + length] === secret[length]) length++;
    const end = start + length;
    // An excerpt may end in half an escape.
    const lastAndRest = /^(?:.|.?[\\%&][\w#\\]{0,7})(?=…)/s.exec(text.slice(end - 1, end + 9))?.[0];
    if (lastAndRest) yield [start, end - 1 + lastAndRest.length];
    else if (end === text.length && length >= CUT_LENGTH && /^[\w+/=.-]+$/.test(secret)) yield [start, end];
  }
}

/** Secrets, with a quick way to tell that a text holds none of them. */
export class SecretSet {
  readonly hints: Hints;

  constructor(private readonly secrets: Secret[]) {
    this.hints = new Hints(secrets.flatMap(({ anchors }) => anchors));
  }

  withValue(value: string): Secret[] {
    return this.secrets.filter((secret) => secret.value === value);
  }

  /** Those that a text may hold. */
  candidatesFor(text: string): Secret[] {
    return this.secrets.filter(({ anchors }) => anchors.some((anchor) => text.includes(anchor)));
  }
}
