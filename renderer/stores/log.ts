import { create } from 'zustand';
import type { EventHeader, JournalChange, Source } from '../../shared/events';
import { backend } from './backend';
import { LogModel, type LogEntry } from './log-model';
import { LogRows, type LogRow } from './log-rows';
import { afterWidgetStart } from './widget-start';

interface LogState {
  rows: LogRow[];
  newestIndex: number;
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
/** Rows that come by the hundred cannot be read, so they are drawn less often. */
const FLOOD = { events: 200, redrawMs: 400 };
const MAX_REDONE = 50;

export const logModel = new LogModel();

export const useLog = create<LogState>(() => ({
  rows: [],
  newestIndex: -1,
  total: 0,
  evictedCount: 0,
  text: '',
  sources: [],
  foldedChains: new Set(),
}));

/** Payloads stay in the backend, so it does the matching, each event once. */
let search: { text: string; matches: Set<string>; upTo: number } | undefined;
let isRedrawDue = false;
let isFlooded = false;
let arrangement: LogRows | undefined;

function arrange(): LogRows {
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
  return new LogRows(logModel, isShown, foldedChains);
}

function redraw(): void {
  isFlooded = logModel.size - useLog.getState().total > FLOOD.events;
  const grown = logModel.settle();
  // Past a point, putting rows into their places costs more than making all anew.
  if (!grown || grown.length > MAX_REDONE || !arrangement) arrangement = arrange();
  useLog.setState({
    ...arrangement.update(grown ?? []),
    total: logModel.size,
    evictedCount: logModel.evictedCount,
  });
}

function rearrange(change: Partial<LogState>): void {
  useLog.setState(change);
  arrangement = undefined;
  redraw();
}

function scheduleRedraw(): void {
  if (isRedrawDue) return;
  isRedrawDue = true;
  void afterWidgetStart(isFlooded && !search ? FLOOD.redrawMs : REDRAW_MS).then(() => {
    isRedrawDue = false;
    redraw();
  });
}

async function continueSearch(): Promise<void> {
  const current = search;
  if (current) {
    const after = current.upTo;
    current.upTo = logModel.lastSequence;
    const ids = await backend.searchJournal(current.text, after, current.upTo);
    for (const id of ids) current.matches.add(id);
    if (ids.length > 0) arrangement = undefined;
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
  arrangement = undefined;
  void continueSearch();
}

export function filterBySources(sources: Source[]): void {
  rearrange({ sources });
}

export function filterByChain(subject: LogState['subject']): void {
  rearrange({ subject });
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
  rearrange({ foldedChains });
}

export function selectEvent(selectedId: string | undefined): void {
  useLog.setState({ selectedId });
}
