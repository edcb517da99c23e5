import type { CallToolResult } from '@modelcontextprotocol/client';
import { App, applyDocumentTheme, type McpUiHostContext } from '@modelcontextprotocol/ext-apps';
import { element } from '../element';

interface Release {
  service: string;
  version: string;
  status: 'pending' | 'approved' | 'rejected';
}

const PILLS = {
  pending: { textContent: 'Waiting for you', className: 'pill' },
  approved: { textContent: 'Approved', className: 'pill good' },
  rejected: { textContent: 'Rejected', className: 'pill bad' },
};

const app = new App({ name: 'approval-panel', version: '1.0.0' });
const buttons = document.querySelectorAll('button');
const status = element('[role=status]');
let release: Release | undefined;

function show(result: CallToolResult): void {
  const text = result.content.find((block) => block.type === 'text')?.text ?? '';
  release = (result.structuredContent as Release | undefined) ?? release;
  status.textContent = result.isError || release?.status !== 'pending' ? text : '';
  element('.pill').textContent = 'Unavailable';
  if (!release) return;
  element('#service').textContent = release.service;
  element('#version').textContent = release.version;
  Object.assign(element('.pill'), PILLS[release.status]);
  setEnabled(release.status === 'pending');
}

function setEnabled(isEnabled: boolean): void {
  for (const button of buttons) button.disabled = !isEnabled;
}

async function decide(decision: string): Promise<void> {
  if (!release) return;
  const { service, version } = release;
  setEnabled(false);
  try {
    const result = await app.callServerTool({
      name: 'decide_release',
      arguments: { service, version, decision },
    });
    show(result);
    // The model does not see a widget's own calls, so it is told.
    if (!result.isError)
      await app.sendMessage({
        role: 'user',
        content: [{ type: 'text', text: `I ${decision} ${service} ${version}.` }],
      });
  } catch (error) {
    status.textContent = (error as Error).message;
    setEnabled(release.status === 'pending');
  }
}

function applyTheme(context: McpUiHostContext | undefined): void {
  if (context?.theme) applyDocumentTheme(context.theme);
}

for (const button of buttons) button.addEventListener('click', () => void decide(button.value));

// Listeners come before connect(): the host sends the result once, straight after the handshake.
app.addEventListener('toolresult', show);
app.addEventListener('hostcontextchanged', applyTheme);
await app.connect();
applyTheme(app.getHostContext());
