import { describeFailure, type Failure } from '../../../shared/servers';
import { errorMessage } from '../../../shared/text';

/** An error that already has a message for the user. */
export class FailureError extends Error {
  constructor(readonly failure: Failure) {
    super(describeFailure(failure));
  }
}

export function failureOf(error: unknown): Failure {
  return error instanceof FailureError ? error.failure : { message: errorMessage(error) };
}

export const CANCELLED: Failure = { message: 'The call was cancelled.' };
