import { create } from 'zustand';
import type { Stored } from '../../shared/stored';
import { seedDraft } from './arguments';
import { useServers } from './servers';

export const useStored = create<Stored>(() => ({ servers: [], fixtures: [], lastArguments: [] }));

function offerLastArguments(): void {
  for (const { id, key } of useServers.getState().servers) {
    for (const { serverKey, tool, arguments: args } of useStored.getState().lastArguments)
      if (serverKey === key) seedDraft(id, tool, args);
  }
}
useServers.subscribe(offerLastArguments);
useStored.subscribe(offerLastArguments);
