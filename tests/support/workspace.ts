import { test as base } from 'vitest';
import { parseInvocation } from '../../electron/backend/launch/command-line';
import { Workspace } from '../../electron/backend/workspace';
import { distDir, root, Scene } from './scene';

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's dependencies from this pattern
  scene: async ({}, use) => {
    const scene = new Scene();
    await use(scene);
    await scene.end();
  },
  /** Launches the backend with these command-line words, and gives its one server. */
  open: async ({ scene }, use) => {
    await use(async (words, form = undefined) => {
      const workspace = new Workspace({ distDir, dataDir: scene.folder(), cwd: root });
      scene.cleanUps.push(() => workspace.close());
      if (form)
        workspace.saveServer({
          headers: '',
          env: '',
          cwd: '',
          timeoutSeconds: 60,
          announceUi: true,
          ...form,
        });
      const problem = await workspace.launch(parseInvocation(words, root).request);
      const session = workspace.session('s1');
      const call = (name, args = {}, context = {}) =>
        session.request('tools/call', { name, arguments: args }, context);
      return {
        workspace,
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
