import type { ReactNode } from 'react';
import { asObject, asString } from '../../../shared/json';
import type { ServerState, Tool } from '../../../shared/servers';
import { Toggle } from '../../kit/button';
import { backend } from '../../stores/backend';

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
