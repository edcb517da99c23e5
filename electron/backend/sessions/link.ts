import type { Transport } from '@modelcontextprotocol/client';
import type { Failure } from '../../../shared/servers';

/** A transport, with what an inspector needs beyond the SDK's interface. */
export interface Link {
  /** The start of a message whose end has not come. */
  readonly unfinished?: string;
  readonly transport: Transport;
  /** The transport's last failure, which is more precise than the SDK's errors. */
  readonly failure: Failure | undefined;
  /** The server was not reached, so trying another protocol revision is pointless. */
  readonly isUnreachable: boolean;
  /** The status of the last HTTP refusal. */
  readonly refusedWith?: number;
  /** There is a process or an open stream, whose end shows that the server has stopped. */
  readonly isHeldOpen: boolean;
  /** Who answered: a process id or a socket address. */
  readonly peer: string | undefined;
  /** Called when the server ends the connection, forgets the session or wants a new sign-in. */
  onLost?: (failure: Failure) => void;
  /** Ends the connection and whatever was started for it. */
  end(): Promise<void>;
}
