import { useState, type ReactNode, type SubmitEvent } from 'react';
import { asArray, asObject, asString, type JsonObject } from '../../../shared/json';
import { preview } from '../../../shared/json-rpc';
import type { Outcome } from '../../../shared/runs';
import type { Prompt, ResourceTemplate } from '../../../shared/servers';
import { Banner } from '../../kit/banner';
import { Button } from '../../kit/button';
import { Dialog } from '../../kit/dialog';
import { Empty } from '../../kit/pane';
import { useAttempt } from '../../kit/use-attempt';
import { backend } from '../../stores/backend';
import { ContentBlock } from '../content-blocks';
import { ResourceContents } from './resource-dialog';

interface Subject {
  serverId: string;
  onClose(): void;
}

export function TemplateDialog({
  serverId,
  template: { uriTemplate, description },
  onClose,
}: Subject & { template: ResourceTemplate }): ReactNode {
  const expressions = uriTemplate.match(/(?<=\{)[^}]*/g) ?? [];
  const names = new Set(
    expressions.flatMap((expression) => expression.replace(/:\d+/g, '').match(/\w[\w.%-]*/g) ?? []),
  );
  return (
    <FetchDialog
      title={uriTemplate}
      description={description}
      fields={[...names].map((name) => ({ name }))}
      verb="Read"
      fetch={(values) => backend.readResourceTemplate(serverId, uriTemplate, values)}
      render={(result) => <ResourceContents result={result} />}
      onClose={onClose}
    />
  );
}

export function PromptDialog({ serverId, prompt, onClose }: Subject & { prompt: Prompt }): ReactNode {
  const fields = asArray(prompt.arguments)
    .map(asObject)
    .map(({ name, description, required }) => ({
      name: preview(name),
      hint: asString(description),
      isRequired: required === true,
    }));
  return (
    <FetchDialog
      title={prompt.name}
      description={prompt.description}
      fields={fields}
      verb="Get"
      fetch={(values) => backend.getPrompt(serverId, prompt.name, values)}
      render={({ messages }) => <Messages messages={asArray(messages).map(asObject)} />}
      onClose={onClose}
    />
  );
}

function Messages({ messages }: { messages: JsonObject[] }): ReactNode {
  if (messages.length === 0) return <Empty>The prompt has no messages.</Empty>;
  return (
    <div className="pane-body result-blocks" tabIndex={0}>
      {messages.flatMap(({ role, content }, index) => [
        <h3 key={`role ${index}`}>{preview(role)}</h3>,
        <ContentBlock key={index} block={asObject(content)} />,
      ])}
    </div>
  );
}

interface FetchDialogProps {
  title: string;
  description: unknown;
  fields: { name: string; hint?: string; isRequired?: boolean }[];
  verb: string;
  fetch(values: Record<string, string>): Promise<Outcome>;
  render(result: JsonObject): ReactNode;
  onClose(): void;
}

/** An empty field is left out, even a required one: how the server takes that is worth seeing. */
function FetchDialog({
  title,
  description,
  fields,
  verb,
  fetch,
  render,
  onClose,
}: FetchDialogProps): ReactNode {
  const [outcome, setOutcome] = useState<Outcome | 'pending'>();
  const { attempt, refusal } = useAttempt();

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const filled = [...new FormData(event.currentTarget)].flatMap(([name, value]) =>
      value === '' ? [] : [[name, String(value)] as const],
    );
    setOutcome('pending');
    attempt(
      fetch(Object.fromEntries(filled))
        .then(setOutcome)
        .finally(() => setOutcome((known) => (known === 'pending' ? undefined : known))),
    );
  }

  return (
    <Dialog title={title} isWide onClose={onClose}>
      <form className="fetch-form" onSubmit={submit}>
        {typeof description === 'string' && <p className="muted">{description}</p>}
        {fields.map(({ name, hint, isRequired }, index) => (
          <label key={index} className="labelled" title={hint}>
            {isRequired ? `${name} (required)` : name}
            <input className="field mono" name={name} placeholder={hint} spellCheck={false} data-autofocus />
          </label>
        ))}
        <Button
          isPrimary
          type="submit"
          data-autofocus
          disabledReason={outcome === 'pending' ? 'Waiting for the server.' : undefined}
        >
          {verb}
        </Button>
      </form>
      {refusal}
      {outcome === 'pending' ? (
        <Empty>Waiting for the server…</Empty>
      ) : outcome?.ok ? (
        render(outcome.result)
      ) : (
        outcome && (
          <Banner tone="error" detail={outcome.failure.detail}>
            {outcome.failure.message}
          </Banner>
        )
      )}
    </Dialog>
  );
}
