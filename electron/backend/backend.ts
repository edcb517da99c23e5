import type { Channel } from '../../shared/backend-api';
import { startLocalServer, type LocalServer } from './http/local-server';
import { SandboxSites } from './http/sandbox-sites';
import { connectPage } from './page-connection';
import { Workspace, type WorkspaceOptions } from './workspace';

const FAULT_EVENTS = ['unhandledRejection', 'uncaughtException'] as const;

/** All that the desktop app and browser mode share. It is plain Node. */
export interface Backend {
  workspace: Workspace;
  server: LocalServer;
  sites: SandboxSites;
  /** Returns the way to disconnect the page. */
  connectPage(channel: Channel): () => void;
  /** Ends every server that was started. Resolves to what could not be saved. */
  close(): Promise<string[]>;
}

export async function startBackend(options: WorkspaceOptions, port = 0): Promise<Backend> {
  const sites = new SandboxSites(options.distDir);
  const server = await startLocalServer(options.distDir, sites, port);
  const workspace = new Workspace(options);
  // The user's servers, runs and log would end with the process.
  const reportFault = (error: unknown): void => workspace.reportFault(error);
  for (const event of FAULT_EVENTS) process.on(event, reportFault);
  return {
    workspace,
    server,
    sites,
    connectPage: (channel) => connectPage(channel, workspace, sites),
    close: async () => {
      server.close();
      const unsaved = await workspace.close();
      for (const event of FAULT_EVENTS) process.off(event, reportFault);
      return unsaved;
    },
  };
}
