import { useState, type ReactNode } from 'react';

/** Runs actions that may be refused. `refusal` shows why the last one was. */
export function useAttempt(): {
  refusal: ReactNode;
  attempt(action: Promise<unknown>, onSuccess?: () => void): void;
} {
  const [reason, setReason] = useState<string>();
  return {
    refusal: reason !== undefined && (
      <p className="refusal is-error" role="alert">
        {reason}
      </p>
    ),
    attempt: (action, onSuccess) =>
      void action.then(
        () => {
          setReason(undefined);
          onSuccess?.();
        },
        (error: unknown) => setReason(error instanceof Error ? error.message : String(error)),
      ),
  };
}
