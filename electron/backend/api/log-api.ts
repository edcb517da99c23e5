import type { LogApi } from '../../../shared/log-api';
import { curlCommand } from '../journal/curl';
import { parseFilter } from '../journal/filter';
import type { Workspace } from '../workspace';

export function logApi(workspace: Workspace): LogApi {
  const { journal } = workspace;

  return {
    readPayload: (eventId) => {
      const payload = journal.payloadOf(eventId);
      return payload && journal.credentials.mask(payload);
    },
    copyAsCurl: (eventId) => {
      const envelope = journal.envelopeOf(eventId);
      return envelope ? curlCommand(envelope, journal.payloadOf(eventId) ?? '', journal.credentials) : '';
    },
    searchJournal: (text, after, upTo) => {
      const names = new Map<string | undefined, string>(
        workspace.servers.all().map(({ state }) => [state.id, state.name]),
      );
      return journal.search(
        parseFilter(text, (serverId) => names.get(serverId)),
        after,
        upTo,
      );
    },
    clearJournal: () => journal.clear(),
  };
}
