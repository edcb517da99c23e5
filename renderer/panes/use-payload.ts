import { useEffect, useState } from 'react';
import { backend } from '../stores/backend';

/** An event's payload from the journal; `undefined` while it is being read. */
export function usePayload(
  eventId: string,
  reader: 'readPayload' | 'readCapture' = 'readPayload',
): string | undefined {
  const [read, setRead] = useState<{ eventId: string; payload: string }>();
  useEffect(() => {
    let isCurrent = true;
    void backend[reader](eventId).then(
      (payload) => isCurrent && setRead({ eventId, payload: payload ?? '' }),
    );
    return () => void (isCurrent = false);
  }, [eventId, reader]);
  return read?.eventId === eventId ? read.payload : undefined;
}
