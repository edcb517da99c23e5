import { create } from 'zustand';
import type { FixtureSummary } from '../../shared/stored';
import type { ServerState } from '../../shared/servers';
import type { Stored } from '../../shared/stored';
import { seedDraft } from './arguments';
import { useServers } from './servers';

export const useStored = create<Stored>(() => ({ servers: [], fixtures: [], lastArguments: [] }));

/** A server's fixtures, or those of one of its tools. */
export function useFixtures(server: ServerState | undefined, toolName?: string): FixtureSummary[] {
  return useStored((state) => state.fixtures).filter(
    ({ serverKey, tool }) => serverKey === server?.key && tool === (toolName ?? tool),
  );
}

function offerLastArguments(): void {
  for (const { id, key } of useServers.getState().servers) {
    for (const { serverKey, tool, arguments: args } of useStored.getState().lastArguments)
      if (serverKey === key) seedDraft(id, tool, args);
  }
}
useServers.subscribe(offerLastArguments);
useStored.subscribe(offerLastArguments);
