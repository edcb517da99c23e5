import { create } from 'zustand';
import type { EventHeader, JournalChange, Source } from '../../shared/events';
import { backend } from './backend';
import { LogModel, type LogEntry, type LogRow } from './log-model';
import { afterWidgetStart } from './widget-start';

interface LogState {
  rows: LogRow[];
  total: number;
  evictedCount: number;
  text: string;
  /** None means all. */
  sources: Source[];
  /** Only the chains of these events are shown. */
  subject?: { title: string; eventIds: string[] };
  foldedChains: ReadonlySet<string>;
  selectedId?: string;
}

/** A click and its answer take less, and should not wait for their own rows to be drawn. */
const REDRAW_MS = 80;

export const logModel = new LogModel();

export const useLog = create<LogState>(() => ({
  rows: [],
  total: 0,
  evictedCount: 0,
  text: '',
  sources: [],
  foldedChains: new Set(),
}));

/** Payloads stay in the backend, so it does the matching, each event once. */
let search: { text: string; matches: Set<string>; upTo: number } | undefined;
let isRedrawDue = false;

function redraw(): void {
  const { sources, subject, foldedChains, selectedId } = useLog.getState();
  const chainIds = subject?.eventIds.map((id) => logModel.get(id)?.chainId);
  // These would drown the traffic, so they show only when their source is asked for, or as a finding's evidence.
  const isQuiet = ({ kind, id }: EventHeader): boolean =>
    (kind === 'echo' || kind === 'observation') &&
    id !== selectedId &&
    !search?.text.includes(`kind:${kind}`);
  const isShown = ({ header, chainId }: LogEntry): boolean =>
    (chainIds?.includes(chainId) ?? true) &&
    (sources.length === 0 ? !isQuiet(header) : sources.includes(header.source)) &&
    (!search || search.matches.has(header.id));
  useLog.setState({
    rows: logModel.rows(isShown, foldedChains),
    total: logModel.size,
    evictedCount: logModel.evictedCount,
  });
}

function scheduleRedraw(): void {
  if (isRedrawDue) return;
  isRedrawDue = true;
  void afterWidgetStart(REDRAW_MS).then(() => {
    isRedrawDue = false;
    redraw();
  });
}

async function continueSearch(): Promise<void> {
  const current = search;
  if (current) {
    const after = current.upTo;
    current.upTo = logModel.lastSequence;
    for (const id of await backend.searchJournal(current.text, after, current.upTo)) current.matches.add(id);
  }
  scheduleRedraw();
}

export function applyJournalChange(change: JournalChange): void {
  logModel.apply(change);
  void continueSearch();
}

export function filterByText(text: string): void {
  search = text.trim() === '' ? undefined : { text: text.trim(), matches: new Set(), upTo: 0 };
  useLog.setState({ text });
  void continueSearch();
}

export function filterBySources(sources: Source[]): void {
  useLog.setState({ sources });
  redraw();
}

export function filterByChain(subject: LogState['subject']): void {
  useLog.setState({ subject });
  redraw();
}

export function clearFilters(): void {
  useLog.setState({ subject: undefined });
  filterByText('');
  filterBySources([]);
}

export function setChainFolded(chainId: string, isFolded: boolean): void {
  const foldedChains = new Set(useLog.getState().foldedChains);
  if (isFolded) foldedChains.add(chainId);
  else foldedChains.delete(chainId);
  useLog.setState({ foldedChains });
  redraw();
}

export function selectEvent(selectedId: string | undefined): void {
  useLog.setState({ selectedId });
}
