import { useMemo } from 'react';
import { parseExactJson } from '../../../shared/exact-json';
import { asObject, tryParseJson, type JsonObject } from '../../../shared/json';
import { useHostState } from '../host-context';

/** A number that JavaScript would round, or turn into Infinity. A second parse of every result would be slow. */
const INEXACT = /[:,[]\s*-?(?:\d{16}|[\d.]+e\+?\d{3})/i;

/** A response's result for display, in which a number too large for JavaScript keeps its digits. */
export function exactResult(response: string): JsonObject {
  return asObject(
    asObject(INEXACT.test(response) ? parseExactJson(response) : tryParseJson(response)).result,
  );
}

export function useShownResult(): JsonObject | undefined {
  const text = useHostState((view) => view.resultText);
  const result = useHostState((view) => view.result);
  return useMemo(
    () => (text !== undefined && INEXACT.test(text) ? exactResult(text) : result),
    [text, result],
  );
}
