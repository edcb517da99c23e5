/** What the page can ask about the log. */
export interface LogApi {
  /** With credentials masked. */
  readPayload(eventId: string): string | undefined;
  copyAsCurl(eventId: string): string;
  /** Ids of the events in the sequence range (`after`, `upTo`] that pass the filter. */
  searchJournal(text: string, after: number, upTo: number): string[];
  clearJournal(): void;
}
