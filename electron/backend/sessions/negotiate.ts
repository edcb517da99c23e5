import type { Target } from '../../../shared/servers';
import type { Connection, Opening } from './connection';

/**
 * Finds the protocol revision that a server speaks, on a fresh connection for each try.
 * The SDK handles servers that reject the probe. This handles those that crash on it, hang, or are slow to start.
 */
export async function negotiate(
  first: Opening,
  cause: string,
  create: (opening: Opening) => Promise<Connection>,
): Promise<{ connection: Connection; openNextTime: Opening }> {
  const tried = new Set<Opening>();
  let opening = first;
  let wasProbeIgnored = false;
  /** The other transport is only a guess, so the first one's error is the one to report. */
  let firstError: unknown;
  for (;;) {
    const connection = await create(opening);
    tried.add(opening);
    try {
      await connection.open(cause);
      return { connection, openNextTime: connection.tap.probe === 'unanswered' ? 'handshake' : opening };
    } catch (error) {
      const next = nextOpening(opening, connection, wasProbeIgnored);
      wasProbeIgnored = connection.tap.probe === 'unanswered' && connection.link.failure === undefined;
      await connection.close();
      if (next === undefined || tried.has(next))
        throw connection.link.failure?.kind === undefined ? (firstError ?? error) : error;
      if (opening === 'sse' || next === 'sse') firstError ??= error;
      connection.tap.note(
        'connect',
        opening === 'sse' ? 'HTTP+SSE failed. Trying streamable HTTP.' : RETRY_NOTES[next],
        undefined,
        cause,
      );
      opening = next;
    }
  }
}

export function firstOpening(target: Target): Opening {
  return target.transport === 'http' && /\/sse\/?$/.test(new URL(target.url).pathname)
    ? 'sse'
    : 'quick-probe';
}

const RETRY_NOTES: Record<Opening, string> = {
  sse: 'Streamable HTTP was refused. Trying the older HTTP+SSE.',
  handshake: 'The probe for 2026-07-28 failed. Trying the 2025 handshake.',
  'patient-probe': 'The server is slow to answer. Probing for 2026-07-28 again, with more time.',
  'quick-probe': 'The 2025 handshake worked before and failed now. Probing for 2026-07-28.',
};

function nextOpening(opening: Opening, failed: Connection, wasProbeIgnored: boolean): Opening | undefined {
  const { isUnreachable, failure, refusedWith = 0 } = failed.link;
  if (isUnreachable || failure?.kind === 'sign-in') return undefined;
  if (opening === 'sse') return 'quick-probe';
  if (failed.tap.handshake === 'refused' && opening !== 'handshake' && [400, 404, 405].includes(refusedWith))
    return 'sse';
  const wasStillStarting = failed.tap.probe === 'unanswered' && failed.tap.handshake === 'refused';
  if (failed.wasProbeLate || wasStillStarting) return 'patient-probe';
  if (opening !== 'handshake') return failed.tap.handshake === 'unsent' ? 'handshake' : undefined;
  if (failed.tap.handshake !== 'refused') return undefined;
  return wasProbeIgnored ? 'patient-probe' : 'quick-probe';
}
