import type { ReactNode } from 'react';
import { useServers } from '../../stores/servers';
import { OthersWaiting } from './question-card';
import { ServerQuestionCard } from './server-question';
import { WidgetQuestionCard } from './widget-question';
import { useHostStore } from '../host-context';
import { useStore } from 'zustand';

/** Part of the page and outside every frame, so a widget can neither cover nor press it. */
export function QuestionBar(): ReactNode {
  const fromWidgets = useStore(useHostStore().questions, (state) => state.pending);
  const fromServers = useServers((state) => state.questions);
  const [fromWidget] = fromWidgets;
  const [fromServer] = fromServers;
  return (
    <OthersWaiting value={fromWidgets.length + fromServers.length - 1}>
      {fromServer ? (
        <ServerQuestionCard key={fromServer.id} question={fromServer} />
      ) : (
        fromWidget && <WidgetQuestionCard key={fromWidget.id} pending={fromWidget} />
      )}
    </OthersWaiting>
  );
}
