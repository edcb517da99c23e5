import { element } from '../element';

interface Service {
  name: string;
  version: string;
  healthy: boolean;
  deploys: number;
}

interface ToolResult {
  content: { text?: string }[];
  structuredContent?: Service;
}

interface Reply {
  type?: string;
  messageId?: string;
  payload?: { response?: ToolResult; error?: { message?: string } };
}

const services = JSON.parse(element('#services').textContent) as Service[];

/** Posts a `tool` action and waits for the response that carries the same id. */
function callTool(toolName: string, params: object): Promise<ToolResult> {
  const messageId = crypto.randomUUID();
  return new Promise((resolve, reject) => {
    addEventListener('message', function onReply({ source, data }: MessageEvent<Reply | null>) {
      if (source !== parent || data?.type !== 'ui-message-response' || data.messageId !== messageId) return;
      removeEventListener('message', onReply);
      if (data.payload?.response) resolve(data.payload.response);
      else reject(new Error(data.payload?.error?.message ?? 'The host refused the call.'));
    });
    parent.postMessage({ type: 'tool', messageId, payload: { toolName, params } }, '*');
  });
}

function draw(row: HTMLElement, { name, version, healthy, deploys }: Service): void {
  element('strong', row).textContent = name;
  element('small', row).textContent = `v${version} · deploy ${deploys}`;
  const pill = element('.pill', row);
  pill.textContent = healthy ? 'Healthy' : 'Unhealthy';
  pill.className = healthy ? 'pill good' : 'pill bad';
  element('#health').textContent =
    `${services.filter((service) => service.healthy).length} of ${services.length} healthy`;
}

async function redeploy(row: HTMLElement, service: Service): Promise<void> {
  const button = element<HTMLButtonElement>('button', row);
  const status = element('[role=status]');
  button.disabled = true;
  try {
    const result = await callTool('redeploy_service', { service: service.name });
    draw(row, Object.assign(service, result.structuredContent));
    status.textContent = result.content[0]?.text ?? '';
  } catch (error) {
    status.textContent = (error as Error).message;
  } finally {
    button.disabled = false;
  }
}

for (const service of services) {
  const row = element('li', document.importNode(element<HTMLTemplateElement>('template').content, true));
  element('button', row).addEventListener('click', () => void redeploy(row, service));
  draw(row, service);
  element('ul').append(row);
}

new ResizeObserver(() => {
  parent.postMessage(
    { type: 'ui-size-change', payload: { height: Math.ceil(document.body.getBoundingClientRect().height) } },
    '*',
  );
}).observe(document.body);
