import type { BackendApi, ConsentMode } from '../../shared/backend-api';
import type { Remote } from '../../shared/rpc';
import type { ServerState } from '../../shared/servers';
import type { Approvals } from './approvals';

/** What the widget host needs from the page around it. */
export interface HostServices {
  backend: Remote<BackendApi>;
  approvals: Approvals;
  server(serverId: string): ServerState | undefined;
  consentMode(): ConsentMode;
  openExternal(url: string): void;
}

/** The surroundings that a widget is told about. They change while it runs. */
export interface Conditions {
  theme: 'light' | 'dark';
  width: number;
}
