import type { Connection, Opening } from './connection';

/**
 * Finds the protocol revision that a server speaks, on a fresh connection for each try.
 * The SDK covers servers that refuse the probe politely. This covers those that crash on it, hang, or are slow to start.
 */
export async function negotiate(
  first: Opening,
  cause: string,
  create: (opening: Opening) => Connection,
): Promise<{ connection: Connection; openNextTime: Opening }> {
  const tried = new Set<Opening>();
  let opening = first;
  let wasProbeIgnored = false;
  for (;;) {
    const connection = create(opening);
    tried.add(opening);
    try {
      await connection.open(cause);
      return { connection, openNextTime: connection.tap.probe === 'unanswered' ? 'handshake' : opening };
    } catch (error) {
      const next = nextOpening(opening, connection, wasProbeIgnored);
      wasProbeIgnored = connection.tap.probe === 'unanswered' && connection.link.failure === undefined;
      await connection.close();
      if (next === undefined || tried.has(next)) throw error;
      connection.tap.note('connect', RETRY_NOTES[next], undefined, cause);
      opening = next;
    }
  }
}

const RETRY_NOTES: Record<Opening, string> = {
  handshake: 'The probe for 2026-07-28 failed. Trying the 2025 handshake.',
  'patient-probe': 'The server is slow to answer. Probing for 2026-07-28 again, with more time.',
  'quick-probe': 'The 2025 handshake worked before and failed now. Probing for 2026-07-28.',
};

function nextOpening(opening: Opening, failed: Connection, wasProbeIgnored: boolean): Opening | undefined {
  if (failed.link.isUnreachable) return undefined;
  const isAwakeNow = failed.tap.probe === 'unanswered' && failed.tap.handshake === 'refused';
  if (failed.wasProbeLate || isAwakeNow) return 'patient-probe';
  if (opening !== 'handshake') return failed.tap.handshake === 'unsent' ? 'handshake' : undefined;
  if (failed.tap.handshake !== 'refused') return undefined;
  return wasProbeIgnored ? 'patient-probe' : 'quick-probe';
}
