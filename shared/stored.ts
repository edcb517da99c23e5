import type { JsonObject } from './json';
import type { Consents, ServerForm } from './servers';

export interface SavedServer extends Consents {
  form: ServerForm;
}

/** A saved server that was forgotten, and can still be brought back. */
export interface ForgottenServer {
  id: string;
  name: string;
  wasSignedIn: boolean;
}

/** How long after Forget a sign-in is revoked. Until then, Undo restores it. */
export const REVOKE_AFTER_SECONDS = 60;

export interface FixtureSummary {
  serverKey: string;
  tool: string;
  name: string;
  arguments: JsonObject;
  hasResult: boolean;
}

export interface LastArguments {
  serverKey: string;
  tool: string;
  arguments: JsonObject;
}

/** What the window shows of the data directory. It holds no secret. */
export interface Stored {
  servers: SavedServer[];
  forgotten?: ForgottenServer[];
  fixtures: FixtureSummary[];
  lastArguments: LastArguments[];
}

/** Claude Code keeps its history in the same file as its servers. */
export const MAX_CONFIG_BYTES = 64e6;

export const MAX_RECORDING_BYTES = 180e6;

/** A file on this machine, or as bytes that the user has handed over. */
export type FileSource = { path: string } | { name: string; base64: string };

export interface ImportPreview {
  servers: { name: string; address: string; isSaved: boolean; isDisabled: boolean }[];
  problems: string[];
}
