import { expect, test } from 'vitest';
import { argumentsOf, requiredDefaults, shapeOf } from './form-schema';

const root = {
  $defs: { Size: { enum: ['s', 'm'] }, Loop: { $ref: '#/$defs/Loop' }, 'a/b': { type: 'number' } },
};

test.each([
  [{ type: ['string', 'null'] }, 'text', true],
  [{ anyOf: [{ $ref: '#/$defs/Size' }, { type: 'null' }] }, 'choice', true],
  [{ allOf: [{ $ref: '#/$defs/a~1b' }] }, 'number', false],
  [{ oneOf: [{ const: 1 }, { const: 2 }] }, 'choice', false],
  [{ anyOf: [{ type: 'string' }, { type: 'number' }] }, 'json', false],
  [{ $ref: '#/$defs/Loop' }, 'json', false],
  [{ $ref: 'https://elsewhere.test/schema' }, 'json', false],
  [{ type: 'object' }, 'json', false],
  [true, 'json', false],
])('%j is edited as %s', (schema, type, isNullable) => {
  expect(shapeOf(schema, root)).toMatchObject({ control: { type }, isNullable });
});

test('only required arguments start with their defaults', () => {
  const properties = { a: { default: 1 }, b: { default: 2 }, c: {} };
  expect(requiredDefaults({ properties, required: ['a', 'c'] })).toEqual({ a: 1 });
});

test('a root that is composed of schemas offers the fields of all', () => {
  const object = (name, type = 'string') => ({
    type: 'object',
    properties: { [name]: { type } },
    required: [name],
  });
  const fieldsOf = (schema) => {
    const { properties, required } = argumentsOf(schema);
    return properties.map(
      ([name, field]) => `${name}${required.includes(name) ? '' : '?'}: ${shapeOf(field, schema).typeName}`,
    );
  };
  const $defs = { base: { allOf: [object('a'), { $ref: '#/$defs/base' }] } };
  expect(
    fieldsOf({ $defs, allOf: [{ $ref: '#/$defs/base' }, object('b', 'number')], ...object('c') }),
  ).toEqual(['a: string', 'b: number', 'c: string']);
  expect(fieldsOf({ allOf: [object('a'), { properties: { a: { minLength: 1 } } }] })).toEqual(['a: string']);
  expect(fieldsOf({ type: 'object', oneOf: [object('a'), object('b'), object('b', 'number')] })).toEqual([
    'a?: string',
    'b?: json',
  ]);
  expect(fieldsOf({ allOf: [{ $ref: '#' }] })).toEqual([]);
});
