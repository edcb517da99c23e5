import type { FileSource } from './stored';

/** What the page can ask about recordings, and about the secrets that are kept out of them. */
export interface RecordingApi {
  /** Names what was typed into a password field, to keep it out of recordings. */
  notePassword(field: string, value: string): void;
  /** One server's runs and log, as the text of a recording. */
  exportRecording(serverId: string): string;
  openRecording(source: FileSource): void;
  allowNetwork(serverId: string, isAllowed: boolean): void;
  /** Puts a recorded run back as it was when a step's widget was mounted. */
  rewind(serverId: string, stepIndex: number): void;
  /** Masks the credentials in text that is about to be copied or saved. */
  mask(text: string): string;
}
