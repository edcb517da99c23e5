import type { ReactNode } from 'react';
import type { EventHeader } from '../../shared/events';
import { LongText } from '../kit/long-text';
import { Pane } from '../kit/pane';
import { useLog } from '../stores/log';
import { usePayload } from './use-payload';
import './utterances.css';

const MAX_SHOWN = 50;

/** What the widget said to the conversation, kept apart from anything the user or the server said. */
export function Utterances({ runId }: { runId: string }): ReactNode {
  const said = useLog((log) => log.utterances).filter(({ header }) => header.runId === runId);
  if (said.length === 0) return null;
  return (
    <Pane name="Sent to the chat" tools={<span className="muted">{said.length}</span>}>
      <ul className="utterances" tabIndex={0}>
        {said
          .slice(-MAX_SHOWN)
          .reverse()
          .map(({ header }) => (
            <Utterance key={header.id} header={header} />
          ))}
      </ul>
    </Pane>
  );
}

function Utterance({ header }: { header: EventHeader }): ReactNode {
  const text = usePayload(header.id);
  return (
    <li>
      <span className="muted">{header.method} from the widget</span>
      <LongText className="prose" text={text ?? header.summary} />
    </li>
  );
}
