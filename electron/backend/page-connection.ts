import type { BackendApi, Carrier, PageApi } from '../../shared/backend-api';
import { asObject } from '../../shared/json';
import { joinCarrier } from '../../shared/rpc';
import type { Progress } from '../../shared/runs';
import { excerpt } from '../../shared/text';
import { fetchDownload } from './http/fetch-download';
import type { SandboxSites } from './http/sandbox-sites';
import { EXAMPLES } from './launch/examples';
import { replay } from './runs/replay';
import type { Workspace } from './workspace';

/** Serves the backend interface to one page. Returns the way to release what that page held. */
export function connectPage(carrier: Carrier, workspace: Workspace, sites: SandboxSites): () => void {
  const { journal, runs } = workspace;
  const publishedIds = new Set<string>();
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
    choose: (choices) => workspace.choose(choices),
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
    runAsTextOnly: (runId) => void runs.callAsTextOnly(runId, (serverId) => workspace.session(serverId)),
    saveState: (runId, kind, state) => runs.saveState(runId, kind, state),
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
      const onProgress = (progress: Progress): void =>
        void page.requestProgressed.asEvent({ cause, progress });
      const sent =
        method === 'tools/call'
          ? { ...params, _meta: { ...asObject(params._meta), ...workspace.requestMeta() } }
          : params;
      try {
        return await workspace
          .session(serverId)
          .request(method, sent, { cause, runId, signal: stop.signal, onProgress });
      } finally {
        requests.delete(cause);
      }
    },
    replay: (request) => replay(journal, runs.get(request.runId), request),
    saveWhatIf: (runId, whatIf) => runs.saveWhatIf(runId, whatIf),
    diagnose: async (serverId, runId) => (await workspace.examiner()).diagnose(serverId, runId),
    fetchDownload,
    answerQuestion: (questionId, answer) => workspace.questions.answer(questionId, answer),
    cancel: (handle) => {
      runs.cancel(handle);
      requests.get(handle)?.abort();
    },

    record: (event) => {
      journal.append(event);
      if (event.kind === 'utterance') runs.addUtterance(event);
    },
    readPayload: (eventId) => journal.payloadOf(eventId),
    searchJournal: (text, after, upTo) => journal.search(text, after, upTo),
    clearJournal: () => journal.clear(),

    publishWidget: (document) => {
      publishedIds.add(document.id);
      sites.publish(document);
    },
    updateGlobals: (documentId, globals) => sites.updateGlobals(documentId, globals),
    retireWidget: (documentId) => {
      publishedIds.delete(documentId);
      sites.retire(documentId);
    },
  };
  const page = joinCarrier<PageApi>(carrier, api);

  return () => {
    unsubscribe?.();
    page.$close();
    publishedIds.forEach((id) => sites.retire(id));
  };
}
