import { asObject } from '../../../shared/json';
import { PROBE_KEY, type ProbeCommand } from '../frame-protocol';

export interface CommandHandlers {
  obey(command: ProbeCommand): void;
  /** The host has sent the widget itself a message. */
  noteMessage(): void;
}

/** Takes the host's commands to the probe, which the widget never sees. */
export function listenToHost({ obey, noteMessage }: CommandHandlers): void {
  const proxy = parent;
  addEventListener(
    'message',
    (event: MessageEvent<unknown>) => {
      if (event.source !== proxy) return;
      const command = asObject(event.data)[PROBE_KEY] as ProbeCommand | undefined;
      if (!command) return noteMessage();
      event.stopImmediatePropagation();
      obey(command);
    },
    true,
  );
}
