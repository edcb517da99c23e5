import { Validator, type OutputUnit, type Schema } from '@cfworker/json-schema';
import { withRoundedNumbers } from '../../../shared/exact-json';
import { asObject, type JsonObject } from '../../../shared/json';

/** Keywords whose errors only say that something further in is wrong. */
const CONTAINERS = new Set(['properties', 'items', 'prefixItems', '$ref', 'allOf', 'false']);
const MAX_WARNINGS = 3;

/** Where arguments depart from the schema. They are sent regardless: how a server takes bad input is worth seeing. */
export function argumentWarnings(args: JsonObject, schema: unknown): string[] {
  try {
    // The validator writes on the schema that it is given.
    const validator = new Validator(structuredClone(asObject(schema)) as Schema, '2020-12', false);
    const errors = validator
      .validate(withRoundedNumbers(args))
      .errors.filter(
        ({ keyword, keywordLocation }) =>
          !CONTAINERS.has(keyword) && !/\/(any|one)Of\//.test(keywordLocation),
      );
    return [...new Set(errors.map(describe))].slice(0, MAX_WARNINGS);
  } catch {
    return ['The input schema is faulty, so the arguments are not checked.'];
  }
}

function describe({ keyword, instanceLocation, error }: OutputUnit): string {
  const path = decodeURI(instanceLocation).split('/').slice(1);
  const name = /"(.*)"/.exec(error)?.[1] ?? '';
  if (keyword === 'required') return `${[...path, name].join('.')} is required.`;
  return path.length > 0 ? `${path.join('.')}: ${error.replace(/^Instance /, '')}` : error;
}
