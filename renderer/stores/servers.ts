import { create } from 'zustand';
import { declaredDialects } from '../../shared/dialects';
import type { ServerState, Tool } from '../../shared/servers';

interface ServersState {
  servers: ServerState[];
  selectedId?: string;
  /** The chosen tool's name, per server. */
  chosenTools: Record<string, string>;
  /** The server dialog is open, for this server or for a new one. */
  editing?: { serverId?: string };
}

export const useServers = create<ServersState>(() => ({ servers: [], chosenTools: {} }));

export function selectedServer({ servers, selectedId }: ServersState): ServerState | undefined {
  return servers.find(({ id }) => id === selectedId) ?? servers.at(-1);
}

/** Until the user chooses, the first tool with a widget. */
export function selectedTool(state: ServersState): Tool | undefined {
  const server = selectedServer(state);
  if (!server) return undefined;
  const { tools } = server.catalogue;
  const chosen = tools.find(({ name }) => name === state.chosenTools[server.id]);
  return chosen ?? tools.find((tool) => declaredDialects(tool).length > 0) ?? tools[0];
}

export function selectServer(selectedId: string): void {
  useServers.setState({ selectedId });
}

export function selectTool(serverId: string, toolName: string): void {
  useServers.setState(({ chosenTools }) => ({
    selectedId: serverId,
    chosenTools: { ...chosenTools, [serverId]: toolName },
  }));
}

export function openServerDialog(serverId?: string): void {
  useServers.setState({ editing: { serverId } });
}

export function closeServerDialog(): void {
  useServers.setState({ editing: undefined });
}
