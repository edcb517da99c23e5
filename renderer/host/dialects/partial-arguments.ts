import { parse } from 'partial-json';
import { asObject, type JsonObject } from '../../../shared/json';

const MAX_STEPS = 20;
const CHARACTERS_PER_STEP = 4;

/** The arguments as a model would write them: each step is all of them so far, with open JSON closed up. */
export function partialArguments(args: JsonObject): JsonObject[] {
  const text = JSON.stringify(args);
  const stride = Math.max(CHARACTERS_PER_STEP, Math.ceil(text.length / MAX_STEPS));
  const steps = new Map<string, JsonObject>();
  for (let end = stride; end < text.length; end += stride) {
    const partial = asObject(parse(text.slice(0, end)));
    steps.set(JSON.stringify(partial), partial);
  }
  return [...steps.values()];
}
