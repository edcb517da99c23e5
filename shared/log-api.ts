export interface SearchResult {
  matching: string[];
  /** Earlier requests that fail the filter now that they are answered, as under `-level:error`. */
  noLongerMatching: string[];
}

/** What the page can ask about the log. */
export interface LogApi {
  /** With credentials masked. */
  readPayload(eventId: string): string | undefined;
  copyAsCurl(eventId: string): string;
  /** Filters the events in the sequence range (`after`, `upTo`], and the earlier requests that they answer. */
  searchJournal(text: string, after: number, upTo: number): SearchResult;
  clearJournal(): void;
}
