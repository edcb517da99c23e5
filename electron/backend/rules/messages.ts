import { readHostEvent, readHostEvents } from '../../../shared/host-events';
import { asMethod, handles, type Method } from '../../../shared/hosts/profile';
import { isBlank, waitingWord } from '../../../shared/paint';
import { excerpt } from '../../../shared/text';
import type { JournalEvent } from '../journal/journal';
import { HANDSHAKES } from './handshake';
import { loops } from './loops';
import { correctionOf } from './message-shapes';
import { misspeltName } from './misspelt-names';
import { lineQuoting } from './places';
import {
  brokenOn,
  firstGestureAt,
  flagged,
  fromWidget,
  hasThrown,
  INVALID_ARGUMENTS,
  NO_SUCH_METHOD,
  refusals,
  SYMPTOMS,
  withoutCode,
  type Draft,
  type Family,
  type Render,
  type WidgetCase,
} from './rule';

/** These are forwarded to the server, so an error response is the server's. */
const PROXIED = /^(tools|resources|prompts)\//;
const OPTIONAL: Method[] = ['ui/message', 'ui/update-model-context', 'ui/download-file'];

interface UnhandledRequest {
  eventId: string;
  method: string;
  refusal?: string;
}

/** The widget's JSON-RPC requests that this host does not carry out, each with its error's text if it got one. */
export function unhandledRequests({ render, profile, real }: WidgetCase): UnhandledRequest[] {
  return render.events
    .filter(
      ({ source, direction, kind, method, payload, summary, level }) =>
        source === 'widget' &&
        direction === 'out' &&
        kind === 'response' &&
        !HANDSHAKES.includes(method) &&
        (real
          ? level === 'error' &&
            (!handles(profile, asMethod(method)) || (NO_SUCH_METHOD.test(summary) && !PROXIED.test(method)))
          : !handles(profile, asMethod(method))) &&
        payload.startsWith('{"jsonrpc"'),
    )
    .map(({ id, cause = id, method, level, summary }) => ({
      eventId: cause,
      method,
      refusal: level === 'error' ? withoutCode(summary) : undefined,
    }));
}

/** Gives the draft the fix for the widget's message that it is about, if that shows one. */
function corrected({ events }: Render, draft: Draft): Draft {
  const find = (eventId: string | undefined): JournalEvent | undefined =>
    events.find(({ id }) => id === eventId);
  const event = find(draft.eventId);
  const message = event?.source === 'widget' ? event : find(event?.cause);
  return { ...draft, ...(message?.direction === 'in' && correctionOf(message)) };
}

/** An optional request that the widget does well without is only a warning. */
function unhandledDraft({ eventId, method, refusal }: UnhandledRequest, subject: WidgetCase): Draft {
  const { render, profile } = subject;
  const known = asMethod(method);
  const { paint } = render;
  const isUsersAction = render.events.some(
    ({ id, sequence }) => id === eventId && sequence > firstGestureAt(render),
  );
  const showsFailure = paint?.text.includes(refusal ?? method);
  const isStuck = render.isSettled && (isBlank(paint) || waitingWord(paint) !== undefined);
  const hasSuffered = isUsersAction || showsFailure || isStuck || hasThrown(render, /./);
  const draft: Draft = {
    severity: known === 'other' || hasSuffered ? 'error' : 'warning',
    fact: `methods.${known}`,
    ...(known !== 'other' && { fault: 'host' }),
    message:
      refusal === undefined
        ? `${profile.name} answers ${method} with a success, but does nothing.`
        : `The host refused ${method}: ${refusal.replace(/\.?$/, '.')}`,
    fix:
      known === 'other'
        ? 'MCP Apps has no such method, and none with a name like it.'
        : `That is ${profile.name}’s own answer, and not your server’s. Have the widget work without it: a host can announce a capability and still refuse it.`,
    eventId,
    ...lineQuoting(method, subject),
  };
  return known === 'other' ? corrected(render, draft) : draft;
}

function refused(subject: WidgetCase, { method, summary, cause }: JournalEvent, fix: string): Draft {
  // An MCP-UI reply does not carry its request's name.
  const asked = subject.render.events.find(({ id }) => id === cause)?.method ?? method;
  return {
    severity: 'error',
    message: `The host refused ${asked}: ${withoutCode(summary)}`,
    fix,
    eventId: cause,
    ...lineQuoting(asked, subject),
  };
}

/** The server's errors in answer to the widget's own calls. */
function serverErrors(
  render: Render,
): { error: string; eventId: string; isAtLoad: boolean; tool?: string }[] {
  const { events } = render;
  const actions = new Map(readHostEvents(events, 'action').map((action) => [action.eventId, action]));
  const firstGesture = firstGestureAt(render);
  return events
    .filter(({ cause = '' }) => !actions.get(cause)?.mock)
    .flatMap((event) => {
      const { error, answerId } = readHostEvent(event, 'outcome') ?? {};
      return error === undefined || answerId === undefined
        ? []
        : {
            error: excerpt(error, 400),
            eventId: answerId,
            isAtLoad: event.sequence < firstGesture,
            tool: actions.get(event.cause ?? '')?.request.tool,
          };
    });
}

export const messages: Family = {
  title: 'Messages',
  widget: [
    {
      id: 'message/malformed',
      severity: 'error, warning',
      summary:
        'A message is invalid, or in no dialect. It is a warning if it may be a library’s own message.',
      check: (subject) => {
        const { render } = subject;
        const fix =
          'Hosts take only the protocol’s own messages, posted to window.parent as plain objects. This is not a misspelling of one.';
        const drafts: Draft[] = [
          ...flagged('message/malformed', render, { severity: 'error', fix, explains: SYMPTOMS }),
          ...refusals(render, /^-32600 |^-32602 |needs a string in payload|takes \{ prompt|not nothing\./)
            .filter(
              ({ method, summary }) =>
                !HANDSHAKES.includes(method) && (!PROXIED.test(method) || summary.startsWith('-32600')),
            )
            .map((refusal) => refused(subject, refusal, fix)),
          ...render.events
            .filter(({ source, kind }) => source === 'widget' && kind === 'malformed')
            .map(({ id: eventId, summary }) => {
              const isForHost = /^(A JSON string|Not JSON)| ignores .* messages|"method":/.test(summary);
              return {
                severity: isForHost ? ('error' as const) : ('warning' as const),
                fact: / ignores .* messages/.test(summary) ? ('dialects' as const) : undefined,
                message: `The host could not use a message. ${summary}`,
                key: summary.slice(0, 30),
                fix,
                eventId,
              };
            }),
        ];
        // What a host does not speak at all is not fixed by another shape.
        return drafts.map((draft) =>
          draft.fact
            ? { ...draft, fix: 'Send it in a dialect that this host speaks.' }
            : corrected(render, draft),
        );
      },
    },
    {
      id: 'message/unsupported',
      severity: 'error, warning, info',
      summary:
        'The widget asks for something that this host does not do. It is a warning if the widget does well without it, and info when only other hosts lack it.',
      check: (subject) => {
        const { render, profile } = subject;
        const fix = 'Look in the host’s capabilities before you use an optional part, and work without it.';
        return [
          ...flagged('message/unsupported', render, { severity: 'info', fix }),
          ...unhandledRequests(subject).map((request) => unhandledDraft(request, subject)),
          ...refusals(render, /does not handle|has no method/)
            .filter(({ summary }) => !summary.includes('The server answered'))
            .map((refusal) => corrected(render, refused(subject, refusal, fix))),
          ...OPTIONAL.map((method) => {
            const [use] = fromWidget(render, method);
            return (
              use &&
              handles(profile, method) && {
                severity: 'info' as const,
                message: `The widget uses ${method}, which ${brokenOn(profile, `methods.${method}`, (host) => !handles(host, method)).hosts} will not carry out.`,
                fix,
                eventId: use.id,
              }
            );
          }),
        ];
      },
    },
    misspeltName,
    ...loops,
    {
      id: 'message/server-lacks',
      severity: 'error',
      summary: 'The host passes a widget’s request on, and the server has no such method.',
      check: ({ render, profile }) =>
        render.events
          .filter(
            ({ source, kind, summary }) =>
              source === 'widget' && kind === 'response' && NO_SUCH_METHOD.test(summary),
          )
          .filter(({ method }) => PROXIED.test(method) && handles(profile, asMethod(method)))
          .map(({ method, cause }) => ({
            severity: 'error',
            message: `The widget asks for ${method}, which the host passed on, and the server answered that it has no such method.`,
            fix: `Add a handler for ${method} to the server, or have the widget do without it.`,
            eventId: cause,
            explains: SYMPTOMS,
          })),
    },
    {
      id: 'message/invalid-arguments',
      severity: 'warning',
      summary: 'The server rejects the arguments of a call from the widget.',
      check: (subject) =>
        serverErrors(subject.render)
          .filter(({ error }) => INVALID_ARGUMENTS.test(error))
          .map(({ error, eventId, tool }) => ({
            severity: 'warning',
            message: `The server rejected the widget’s call. ${error}`,
            fix: 'Send arguments that fit the tool’s inputSchema.',
            eventId,
            ...lineQuoting(tool, subject),
          })),
    },
    {
      id: 'message/failed-at-load',
      severity: 'warning',
      summary: 'The server fails a request that the widget makes before any gesture.',
      check: ({ render }) =>
        serverErrors(render)
          .filter(
            ({ error, isAtLoad }) =>
              isAtLoad && !INVALID_ARGUMENTS.test(error) && !NO_SUCH_METHOD.test(error),
          )
          .map(({ error, eventId }) => ({
            severity: 'warning',
            message: `A request that the widget made as it loaded has failed. ${error}`,
            fix: 'The error is the server’s. Fix its handler, and have the widget show such a failure.',
            eventId,
            explains: ['data/not-shown'],
          })),
    },
    {
      id: 'message/lone-block',
      severity: 'warning',
      summary: 'The `content` of `ui/message` is one block instead of an array.',
      check: ({ render }) =>
        flagged('message/lone-block', render, {
          severity: 'warning',
          fix: 'Wrap it; Claude is reported to drop it otherwise (anthropics/claude-ai-mcp#33).',
          snippet: `content: [{ type: 'text', text }]`,
        }),
    },
    {
      id: 'message/legacy-in-template',
      severity: 'warning',
      summary: 'A template posts MCP-UI actions, with no adapter.',
      check: ({ render, source, profile }) =>
        source.route === 'template' &&
        fromWidget(render, 'tool', 'prompt', 'intent', 'link').map(({ id: eventId }) => ({
          severity: 'warning',
          message: `The template posts MCP-UI actions, which ${brokenOn(profile, 'dialects', (host) => !host.dialects.includes('mcp-ui')).hosts} ignore.`,
          fix: 'Use the MCP Apps SDK, or turn on the adapter in createUIResource.',
          snippet: 'adapters: { mcpApps: { enabled: true } }',
          eventId,
        })),
    },
    {
      id: 'message/flood',
      severity: 'warning',
      summary: 'The widget posts over 1,000 messages a second.',
      check: ({ render }) =>
        flagged('message/flood', render, {
          severity: 'warning',
          key: 'flood',
          fix: 'Look for a post inside a loop or a render.',
        }),
    },
  ],
};
