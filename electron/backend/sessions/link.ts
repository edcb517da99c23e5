import type { Transport } from '@modelcontextprotocol/client';
import type { Failure } from '../../../shared/servers';

/** A transport, with what an inspector needs beyond the SDK's interface. */
export interface Link {
  /** The start of a message whose end has not come. */
  readonly unfinished?: string;
  readonly transport: Transport;
  /** The most recent thing to go wrong on it, which the SDK's own errors blur. */
  readonly failure: Failure | undefined;
  /** Nothing was reached, so another protocol revision would fare no better. */
  readonly isUnreachable: boolean;
  /** The status of the last HTTP refusal. */
  readonly refusedWith?: number;
  /** A process or an open stream will tell when the server goes. */
  readonly isHeldOpen: boolean;
  /** Who answered: a process id or a socket address. */
  readonly peer: string | undefined;
  /** Called when the server ends the connection, forgets the session or wants a new sign-in. */
  onLost?: (failure: Failure) => void;
  /** Ends the connection and whatever was started for it. */
  end(): Promise<void>;
}
