import type { Carrier } from '../../shared/backend-api';
import { startLocalServer, type LocalServer } from './http/local-server';
import { SandboxSites } from './http/sandbox-sites';
import { connectPage } from './page-connection';
import { Workspace, type WorkspaceOptions } from './workspace';

/** All that the desktop app and browser mode share. It is plain Node. */
export interface Backend {
  workspace: Workspace;
  server: LocalServer;
  sites: SandboxSites;
  /** Returns the way to disconnect the page. */
  connectPage(carrier: Carrier): () => void;
  /** Ends every server that was started. */
  close(): Promise<void>;
}

export async function startBackend(options: WorkspaceOptions, port = 0): Promise<Backend> {
  const sites = new SandboxSites(options.distDir);
  const server = await startLocalServer(options.distDir, sites, port);
  const workspace = new Workspace(options);
  return {
    workspace,
    server,
    sites,
    connectPage: (carrier) => connectPage(carrier, workspace, sites),
    close: async () => {
      server.close();
      await workspace.close();
    },
  };
}
