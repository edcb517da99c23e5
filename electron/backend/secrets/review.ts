import type { MaskedValue } from '../../../shared/recording-api';
import type { SecretName } from './secret-set';

const CONTEXT_LENGTH = 30;

/** Lists what one export or fixture masks, and holds the values that the user chose to keep in it. */
export class Review {
  private readonly found = new Map<string, MaskedValue>();

  constructor(private readonly kept: string[] = []) {}

  get masked(): MaskedValue[] {
    return [...this.found.values()];
  }

  /** Notes an occurrence with the text around it, and returns whether it is to be masked. */
  masks(
    { label, value }: SecretName,
    { field, before, after }: Pick<MaskedValue, 'field' | 'before' | 'after'>,
  ): boolean {
    const entry = this.found.get(value) ?? {
      label,
      value,
      count: 0,
      field,
      before: before.length > CONTEXT_LENGTH ? `…${before.slice(-CONTEXT_LENGTH)}` : before,
      after: after.length > CONTEXT_LENGTH ? `${after.slice(0, CONTEXT_LENGTH)}…` : after,
    };
    entry.count++;
    this.found.set(value, entry);
    return !this.kept.includes(value);
  }
}
