/** What becomes of a widget's calls of one tool, in place of the server's prompt answer. */
export type Mock =
  | { kind: 'slow'; delayMs: number }
  | { kind: 'hang' }
  | { kind: 'rpc-error' | 'error-result'; message: string }
  /** `text` is a tool result as JSON. */
  | { kind: 'result'; text: string };

export function mockOf(mocks: Record<string, Mock> | undefined, toolName: string): Mock | undefined {
  return mocks && Object.hasOwn(mocks, toolName) ? mocks[toolName] : undefined;
}
