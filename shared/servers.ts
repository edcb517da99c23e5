import type { JsonObject } from './json';

export interface HttpTarget {
  transport: 'http';
  url: string;
  headers: Record<string, string>;
}

export interface StdioTarget {
  transport: 'stdio';
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

export type Target = HttpTarget | StdioTarget;

export const DEFAULT_TIMEOUT_SECONDS = 60;

export interface ServerConfig {
  target: Target;
  /** How long a request may go without an answer or progress. */
  timeoutSeconds: number;
  announceUi: boolean;
}

/** A server as typed into the window. */
export interface ServerForm {
  address: string;
  headers: string;
  env: string;
  cwd: string;
  timeoutSeconds: number;
  announceUi: boolean;
}

/** Only the name is vouched for; the rest is as the server sent it. */
export type Tool = JsonObject & { name: string };
export type Resource = JsonObject & { uri: string };

export interface Catalogue {
  tools: Tool[];
  resources: Resource[];
  /** What went wrong while listing. */
  problems: string[];
}

export interface Failure {
  message: string;
  /** The evidence: a response body, the last stderr lines, the folders searched. */
  detail?: string;
}

export interface ServerState {
  id: string;
  name: string;
  /** The configuration, spelled for editing. */
  form: ServerForm;
  transport: Target['transport'];
  status: 'connecting' | 'connected' | 'disconnected' | 'failed';
  failure?: Failure;
  protocolVersion?: string;
  /** A 2025 HTTP server without sessions, which forgets a client's capabilities after the handshake. */
  isSessionless?: boolean;
  catalogue: Catalogue;
  /** Tools that widgets may call without asking. */
  alwaysAllowed: string[];
}

/** A server's request for the user: to fill in a form, visit a URL, or stand in for the model. */
export interface ServerQuestion {
  id: string;
  serverId: string;
  method: 'elicitation/create' | 'sampling/createMessage';
  params: JsonObject;
}

export function describeFailure({ message, detail }: Failure): string {
  return detail ? `${message}\n${detail}` : message;
}
