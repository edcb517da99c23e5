import type { RpcError } from '../../shared/runs';
import { errorMessage } from '../../shared/text';

const REFUSED = -32000;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

/** An action that was not carried out. Each dialect passes it to the widget in its own way. */
export class ActionError extends Error {
  constructor(
    message: string,
    readonly code = REFUSED,
  ) {
    super(message);
  }
}

/** An error as the dialects without JSON-RPC carry it. Only a server's has a code. */
export function errorFields(error: unknown, serverError: RpcError | undefined): { message: string } {
  return serverError ?? { message: errorMessage(error) };
}
