import type { BackendApi, Carrier, PageApi } from '../../shared/backend-api';
import { joinCarrier } from '../../shared/rpc';
import { excerpt } from '../../shared/text';
import type { SandboxSites } from './http/sandbox-sites';
import { EXAMPLES } from './launch/examples';
import type { Workspace } from './workspace';

/** Serves the backend interface to one page. Returns the way to release what that page held. */
export function connectPage(carrier: Carrier, workspace: Workspace, sites: SandboxSites): () => void {
  const { journal, runs } = workspace;
  const publishedSites = new Set<string>();
  const requests = new Map<string, AbortController>();
  let unsubscribe: (() => void) | undefined;

  const api: BackendApi = {
    attach: () => {
      unsubscribe?.();
      const snapshot = workspace.snapshot();
      unsubscribe = workspace.onUpdate.subscribe(([method, ...args]) => {
        void page.$callRaw({ method, args, event: true });
      });
      return snapshot;
    },
    setConsent: (mode) => workspace.setConsent(mode),
    setTheme: (theme) => workspace.setTheme(theme),
    dismissNotice: (notice) => workspace.dismissNotice(notice),

    saveServer: (form, serverId) => workspace.saveServer(form, serverId),
    openExample: (exampleId) => {
      const example = EXAMPLES.find(({ id }) => id === exampleId);
      if (example) void workspace.openExample(example);
    },
    reconnect: (serverId) => void workspace.session(serverId).connect(),
    disconnect: (serverId) => void workspace.session(serverId).disconnect(),
    removeServer: (serverId) => workspace.removeServer(serverId),
    refreshCatalogue: (serverId) => void workspace.session(serverId).refreshCatalogue(),
    setAlwaysAllowed: (serverId, toolName, isAllowed) =>
      workspace.session(serverId).setAlwaysAllowed(toolName, isAllowed),

    startRun: (serverId, toolName, args) => workspace.startRun(serverId, toolName, args),
    saveWidgetState: (runId, state) => runs.saveWidgetState(runId, state),
    readResource: (serverId, uri) => {
      const cause = journal.append({
        source: 'user',
        kind: 'note',
        method: 'read',
        summary: excerpt(uri),
        payload: uri,
        serverId,
      });
      return workspace.session(serverId).request('resources/read', { uri }, { cause });
    },
    request: async ({ serverId, method, params, cause, runId }) => {
      const stop = new AbortController();
      requests.set(cause, stop);
      try {
        return await workspace
          .session(serverId)
          .request(method, params, { cause, runId, signal: stop.signal });
      } finally {
        requests.delete(cause);
      }
    },
    cancel: (handle) => {
      runs.cancel(handle);
      requests.get(handle)?.abort();
    },

    record: (event) => void journal.append(event),
    readPayload: (eventId) => journal.payloadOf(eventId),
    searchJournal: (text, after, upTo) => journal.search(text, after, upTo),
    clearJournal: () => journal.clear(),

    publishWidget: (site, document) => {
      publishedSites.add(site);
      sites.publish(site, document);
    },
    retireWidget: (site) => {
      publishedSites.delete(site);
      sites.retire(site);
    },
  };
  const page = joinCarrier<PageApi>(carrier, api);

  return () => {
    unsubscribe?.();
    page.$close();
    publishedSites.forEach((site) => sites.retire(site));
  };
}
