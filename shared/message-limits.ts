import { formatBytes } from './text';

export const MAX_SERVER_MESSAGE_BYTES = 64e6;
export const MAX_WIDGET_MESSAGE_BYTES = 32e6;
/** Far short of the depth at which `JSON.stringify` runs out of stack. */
const MAX_NESTING = 200;

/**
 * A value's rough size as JSON, or a phrase such as "is cyclic" if it breaks a limit.
 * It stops at the limit, where `JSON.stringify` would go on through a value that holds the same parts many times.
 */
export function weigh(value: unknown, maxBytes = Infinity): number | string {
  const ancestors: object[] = [];
  let bytes = 0;

  function visit(item: unknown): string | undefined {
    bytes += ownBytesOf(item);
    if (bytes > maxBytes) return `is larger than ${formatBytes(maxBytes)}`;
    if (typeof item !== 'object' || item === null || ArrayBuffer.isView(item)) return undefined;
    if (ancestors.push(item) > MAX_NESTING)
      return new Set(ancestors).size < MAX_NESTING ? 'is cyclic' : `nests deeper than ${MAX_NESTING} levels`;
    for (const inner of Array.isArray(item) ? item : [...Object.keys(item), ...Object.values(item)]) {
      const excess = visit(inner);
      if (excess) return excess;
    }
    ancestors.pop();
    return undefined;
  }

  return visit(value) ?? bytes;
}

function ownBytesOf(item: unknown): number {
  if (typeof item === 'string' || Array.isArray(item)) return item.length + 2;
  if (ArrayBuffer.isView(item) || item instanceof ArrayBuffer) return item.byteLength * 10;
  return 2;
}
