import type { BackendApi, Carrier, PageApi } from '../../shared/backend-api';
import { asObject } from '../../shared/json';
import { mockOf } from '../../shared/mocks';
import { joinCarrier } from '../../shared/rpc';
import type { Outcome, Progress } from '../../shared/runs';
import { fetchDownload } from './http/fetch-download';
import type { SandboxSites } from './http/sandbox-sites';
import { fixtureApi } from './fixture-api';
import { inBatches } from './journal/journal';
import { logApi } from './log-api';
import { recordingApi } from './recording-api';
import { showEdit } from './runs/edits';
import { answerByMock, lastResult } from './runs/mocked-call';
import { replay } from './runs/replay';
import { serverApi } from './server-api';

import type { Workspace } from './workspace';
import { outlineTemplate, templateBody } from './runs/captured-template';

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
      const [first = snapshot.journal, ...rest] = inBatches(snapshot.journal);
      for (const change of rest) void page.journalChanged.asEvent(change);
      return { ...snapshot, journal: first };
    },
    choose: (choices) => workspace.choose(choices),
    setTheme: (theme) => workspace.setTheme(theme),
    saveLayout: (name, layout) =>
      workspace.storage.settings.update(({ layouts }) => ({ layouts: { ...layouts, [name]: layout } })),
    dismissNotice: (notice) => workspace.dismissNotice(notice),

    ...serverApi(workspace),
    ...fixtureApi(workspace),
    ...recordingApi(workspace),
    ...logApi(workspace),

    showEdit: (edit) => showEdit(workspace, edit),
    showRun: (runId) => workspace.reloader.show(runId ?? undefined),

    startRun: (serverId, toolName, args) => workspace.startRun(serverId, toolName, args),
    runAsTextOnly: (runId) => void runs.callAsTextOnly(runId, (serverId) => workspace.session(serverId)),
    saveState: (runId, kind, state) => runs.saveState(runId, kind, state),
    request: async (request) => {
      const { serverId, method, params, cause, runId } = request;
      const session = workspace.session(serverId);
      const stop = new AbortController();
      const onProgress = (progress: Progress): void =>
        void page.requestProgressed.asEvent({ cause, progress });
      const isCall = method === 'tools/call';
      const sent = isCall
        ? { ...params, _meta: { ...asObject(params._meta), ...workspace.requestMeta() } }
        : params;
      const send = (): Promise<Outcome> =>
        session.request(method, sent, { cause, runId, signal: stop.signal, onProgress });
      const mock = isCall ? mockOf(session.state.mocks, String(params.name)) : undefined;
      requests.set(cause, stop);
      try {
        return mock
          ? { ...(await answerByMock(mock, journal, request, stop.signal, send)), isMocked: true }
          : await send();
      } finally {
        requests.delete(cause);
      }
    },
    replay: (request) => replay(journal, runs.get(request.runId), request),
    saveWhatIf: (runId, whatIf) => runs.saveWhatIf(runId, whatIf),
    diagnose: async (serverId, runId) =>
      journal.credentials.maskValue((await workspace.examiner()).diagnose(serverId, runId)),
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

    readCapture: (eventId) => journal.payloadOf(eventId),
    lastResult: (serverId, toolName) => lastResult(journal, serverId, toolName),
    outlineTemplate: (eventId) => outlineTemplate(journal, eventId),
    readTemplate: (template) => templateBody(journal, template),

    publishWidget: (document, body) => {
      publishedIds.add(document.id);
      sites.publish({ ...document, body: typeof body === 'string' ? body : templateBody(journal, body) });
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
