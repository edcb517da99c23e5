import { z } from 'zod';

/** Replaces or delays the server's answer to a widget's calls of one tool. */
export const Mock = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('slow'), delayMs: z.number() }),
  z.object({ kind: z.literal('hang') }),
  z.object({ kind: z.enum(['rpc-error', 'error-result']), message: z.string() }),
  /** `text` is a tool result as JSON. */
  z.object({ kind: z.literal('result'), text: z.string() }),
]);
export type Mock = z.infer<typeof Mock>;

export function mockOf(mocks: Record<string, Mock> | undefined, toolName: string): Mock | undefined {
  return mocks && Object.hasOwn(mocks, toolName) ? mocks[toolName] : undefined;
}
