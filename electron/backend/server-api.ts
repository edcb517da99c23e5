import { UriTemplate } from '@modelcontextprotocol/client';
import type { ServerApi } from '../../shared/server-api';
import type { JsonObject } from '../../shared/json';
import type { Outcome } from '../../shared/runs';
import { excerpt } from '../../shared/text';
import { EXAMPLES } from './launch/examples';
import { openExample } from './launch/launch';
import { signIn, signOut } from './oauth/session-sign-in';
import { checkMock } from './runs/mocked-call';
import { findConfigFiles } from './servers/host-config-files';
import type { Workspace } from './workspace';

/** The part of the backend interface that is about servers, open and saved. */
export function serverApi(workspace: Workspace): ServerApi {
  const { journal, serverSettings: settings } = workspace;
  const session = workspace.session.bind(workspace);

  function fetchForUser(
    serverId: string,
    subject: string,
    method: string,
    params: JsonObject,
  ): Promise<Outcome> {
    const cause = journal.append({
      source: 'user',
      kind: 'note',
      method: 'read',
      summary: excerpt(subject),
      payload: subject,
      serverId,
    });
    return session(serverId).request(method, params, { cause });
  }
  const readResource = (serverId: string, uri: string): Promise<Outcome> =>
    fetchForUser(serverId, uri, 'resources/read', { uri });

  return {
    saveServer: async (form, serverId) => {
      const saved = await settings.submit(form, serverId === undefined ? undefined : session(serverId));
      workspace.recent.addOnceConnected(saved);
      void workspace.turnTo(saved);
    },
    openExample: (exampleId) => {
      const example = EXAMPLES.find(({ id }) => id === exampleId);
      if (example) void openExample(workspace, example);
    },
    reconnect: (serverId) => {
      // An answer that has never led to a connection may be the reason why.
      if (!session(serverId).hasConnected) session(serverId).access.forgetAnswers();
      void session(serverId).connect();
    },
    disconnect: (serverId) => void session(serverId).disconnect(),
    removeServer: (serverId) => workspace.removeServer(serverId),
    refreshCatalogue: (serverId) => void session(serverId).refreshCatalogue(),
    setAlwaysAllowed: (serverId, toolName, isAllowed) =>
      settings.setConsent(session(serverId), 'alwaysAllowed', toolName, isAllowed),
    setRerunOnChange: (serverId, toolName, isOn) =>
      settings.setConsent(session(serverId), 'rerunTools', toolName, isOn),
    setMock: (serverId, toolName, mock) => {
      if (mock) checkMock(mock);
      const others = Object.entries(session(serverId).state.mocks).filter(([name]) => name !== toolName);
      session(serverId).update({ mocks: Object.fromEntries(mock ? [...others, [toolName, mock]] : others) });
    },
    answerInputs: (serverId, values) => {
      session(serverId).access.answer(values);
      void session(serverId).connect();
    },
    signIn: (serverId) => signIn(session(serverId)),
    signOut: (serverId) => signOut(session(serverId)),

    readResource,
    readResourceTemplate: (serverId, uriTemplate, values) =>
      readResource(serverId, new UriTemplate(uriTemplate).expand(values)),
    getPrompt: (serverId, name, values) =>
      fetchForUser(serverId, name, 'prompts/get', { name, arguments: values }),

    refreshStored: () => workspace.refreshStored(),
    openSaved: async (name) => void workspace.turnTo(await settings.listSaved(name)),
    editSaved: (name, form) => settings.editSaved(name, form),
    forgetSaved: (name) => settings.forgetSaved(name),
    revokeSavedConsent: (name, kind, toolName) => settings.revokeSavedConsent(name, kind, toolName),
    findConfigFiles: () => findConfigFiles(workspace.options.cwd),
    previewImport: (source) => settings.previewImport(source),
    importServers: (source, names) => settings.import(source, names),
  };
}
