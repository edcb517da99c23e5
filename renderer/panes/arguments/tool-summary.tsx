import type { ReactNode } from 'react';
import { templateUri } from '../../../shared/dialects';
import { asArray, asObject, asString } from '../../../shared/json';
import type { ServerState, Tool } from '../../../shared/servers';
import { Button, Toggle } from '../../kit/button';
import { backend } from '../../stores/backend';
import { whyNotCallable } from '../../stores/callable';
import { runSelectedTool } from '../../stores/runs';

/** Each hint's name when true and when false. */
const HINTS: Record<string, [string, string]> = {
  readOnlyHint: ['read-only', 'makes changes'],
  destructiveHint: ['destructive', 'not destructive'],
  idempotentHint: ['idempotent', 'not idempotent'],
  openWorldHint: ['open world', 'closed world'],
};

export function AnnotationTags({ tool }: { tool: Tool }): ReactNode {
  const annotations = asObject(tool.annotations);
  return Object.entries(HINTS).map(([hint, [whenTrue, whenFalse]]) => {
    const value = annotations[hint];
    return (
      typeof value === 'boolean' && (
        <span
          key={hint}
          className={hint === 'destructiveHint' && value ? 'tag is-warning' : 'tag'}
          title={`${hint}: ${value}`}
        >
          {value ? whenTrue : whenFalse}
        </span>
      )
    );
  });
}

export function ToolSummary({ server, tool }: { server: ServerState; tool: Tool }): ReactNode {
  const title = asString(tool.title) ?? asString(asObject(tool.annotations).title);
  return (
    <div className="tool-summary">
      {title && <h3>{title}</h3>}
      <p className="muted">{asString(tool.description) ?? 'No description.'}</p>
      <div className="tool-tags">
        <AnnotationTags tool={tool} />
      </div>
      <Entrypoints tool={tool} disabledReason={whyNotCallable(server)} />
      {server.alwaysAllowed.includes(tool.name) && (
        <p className="standing-consent">
          Widgets call this without asking.
          <Toggle isOn onClick={() => void backend.setAlwaysAllowed(server.id, tool.name, false)}>
            Revoke
          </Toggle>
        </p>
      )}
    </div>
  );
}

const ENTRYPOINTS = { global: 'Open from the app list', thread: 'Open in a conversation' };

/** The ways in which a user can open the widget without the model. The host then calls the tool with no arguments. */
function Entrypoints({ tool, disabledReason }: { tool: Tool; disabledReason?: string }): ReactNode {
  const { ui, 'openai/ui': openAiUi } = asObject(tool._meta);
  const declared = asArray(asObject(ui).entrypoints ?? asObject(openAiUi).entrypoints).map(
    (entry) => asObject(entry).type,
  );
  const known = Object.entries(ENTRYPOINTS).filter(
    ([type]) => declared.includes(type) && templateUri(tool) !== undefined,
  );
  return (
    <div className="tool-tags">
      {known.map(([type, title]) => (
        <Button key={type} disabledReason={disabledReason} onClick={() => void runSelectedTool({})}>
          {title}
        </Button>
      ))}
    </div>
  );
}
