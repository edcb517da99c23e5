import { useMemo } from 'react';
import { asObject, tryParseJson, type JsonObject } from '../../../shared/json';
import { useStage } from '../../stores/stage';

declare global {
  interface JSON {
    rawJSON(text: string): unknown;
  }
}

/** A response's result for display, in which an integer too large for JavaScript keeps its digits. */
export function exactResult(response: string): JsonObject {
  const keepDigits = (_key: string, value: unknown, context?: { source?: string }): unknown =>
    Number.isInteger(value) && !Number.isSafeInteger(value) && context?.source
      ? JSON.rawJSON(context.source)
      : value;
  return asObject(
    asObject(/\d{16}/.test(response) ? JSON.parse(response, keepDigits) : tryParseJson(response)).result,
  );
}

export function useShownResult(): JsonObject | undefined {
  const text = useStage((view) => view.resultText);
  const result = useStage((view) => view.result);
  return useMemo(
    () => (text !== undefined && /\d{16}/.test(text) ? exactResult(text) : result),
    [text, result],
  );
}
