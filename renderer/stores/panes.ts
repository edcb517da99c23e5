import { create } from 'zustand';
import { logModel, selectEvent, setChainFolded, useLog, clearFilters } from './log';

export type BottomTab = 'Log' | 'Problems' | 'What if' | 'Mocks';
export type DetailsTab = 'Model' | 'Data' | 'State' | 'Template' | 'View tools';

interface PanesState {
  bottom: BottomTab;
  details: DetailsTab;
  isPaletteShown?: boolean;
  isFollowingLog: boolean;
  /** A line of a widget's source to bring into view. A new object asks again. */
  sourceLine?: { uri?: string; line: number };
}

export const usePanes = create<PanesState>(() => ({ bottom: 'Log', details: 'Model', isFollowingLog: true }));

// Following the newest row would scroll the selected one out of view.
useLog.subscribe(({ revealCount, rows, selectedId }, before) => {
  if (revealCount !== before.revealCount && rows.at(-1)?.entry.header.id !== selectedId)
    usePanes.setState({ isFollowingLog: false });
});

/** Turns to an event in the log, past whatever filter or fold hides it. */
export function revealEvent(eventId: string): void {
  const entry = logModel.get(eventId);
  if (!entry) return;
  selectEvent(eventId);
  setChainFolded(entry.chainId, false);
  if (!useLog.getState().rows.some((row) => row.entry === entry)) clearFilters();
  usePanes.setState({ bottom: 'Log', isFollowingLog: false });
}

export function revealLine(uri: string | undefined, line: number): void {
  usePanes.setState({ details: 'Template', sourceLine: { uri, line } });
}
