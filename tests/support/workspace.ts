import { test as base } from 'vitest';
import { parseInvocation } from '../../electron/backend/launch/command-line';
import { launch } from '../../electron/backend/launch/launch';
import { serverApi } from '../../electron/backend/api/server-api';
import { Workspace } from '../../electron/backend/workspace';
import { BLANK_FORM } from '../../shared/servers';
import { distDir, root, Scene } from './scene';

export const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Vitest reads a fixture's dependencies from this pattern
  scene: async ({}, use) => {
    const scene = new Scene();
    await use(scene);
    await scene.end();
  },
  /** Launches the backend with these command-line words, and gives its one server. */
  open: async ({ scene }, use) => {
    await use(async (words, form = undefined) => {
      const { request } = parseInvocation(['--data-dir', scene.folder(), ...words], root);
      const workspace = new Workspace({ distDir, dataDir: request.dataDir, cwd: root });
      scene.cleanUps.push(() => workspace.close());
      const api = serverApi(workspace);
      if (form) await api.saveServer({ ...BLANK_FORM, ...form });
      const problem = await launch(workspace, request);
      const [session] = workspace.servers.all();
      const call = (name, args = {}, context = {}) =>
        session.request('tools/call', { name, arguments: args }, context);
      return {
        workspace,
        api,
        dataDir: request.dataDir,
        session,
        problem,
        call,
        report: async () => (await call('report')).result.structuredContent,
        events: () => workspace.journal.snapshot().added,
        toolNames: () => session.state.catalogue.tools.map(({ name }) => name),
      };
    });
  },
});
