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
