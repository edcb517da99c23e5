import { join } from 'node:path';
import type { Example } from '../../../shared/backend-api';
import type { StdioTarget } from '../../../shared/servers';

export interface BundledExample extends Example {
  /** The tool that shows its widget. */
  tool: string;
}

export const DEMO: BundledExample = {
  id: 'deploy-panel',
  title: 'Deploy panel',
  dialect: 'MCP-UI',
  description: 'Services with their health, and a Redeploy button each.',
  tool: 'show_deploy_panel',
};

export const EXAMPLES: BundledExample[] = [
  DEMO,
  {
    id: 'approval-panel',
    title: 'Approval panel',
    dialect: 'MCP Apps',
    description: 'Approve or reject the release of a service.',
    tool: 'request_approval',
  },
  {
    id: 'release-checklist',
    title: 'Release checklist',
    dialect: 'Apps SDK',
    description: 'A checklist that keeps its ticks in widget state.',
    tool: 'show_checklist',
  },
  {
    id: 'broken-widgets',
    title: 'Broken widgets',
    dialect: 'Problems',
    description: 'One common mistake each, to see it diagnosed.',
    tool: 'undeclared_script',
  },
];

export function exampleTarget(example: Example, distDir: string): StdioTarget {
  // A process cannot start from inside the packaged app's archive.
  const folder = join(distDir, 'examples', example.id).replace(/app\.asar(?=[\\/])/, 'app.asar.unpacked');
  const env: Record<string, string> = process.versions.electron ? { ELECTRON_RUN_AS_NODE: '1' } : {};
  return { transport: 'stdio', command: process.execPath, args: ['server.js'], env, cwd: folder };
}
