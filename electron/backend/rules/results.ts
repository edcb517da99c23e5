import { Validator, type Schema } from '@cfworker/json-schema';
import { CallToolResultSchema, ToolSchema } from '@modelcontextprotocol/core';
import { asArray, asObject, isObject, type JsonObject } from '../../../shared/json';
import { textOfContent } from '../../../shared/json-rpc';
import { waitingWord } from '../../../shared/paint';
import { describeIssues, excerpt } from '../../../shared/text';
import { SYMPTOMS, type Draft, type Family } from './rule';
import type { WidgetSource } from '../../../shared/widgets/source';

const CLAUDE_RESULT_LENGTH = 150_000;
const ATTACH_FIRST = 'app.ontoolresult = draw;\nawait app.connect();';

function schemaMismatch(schema: JsonObject, value: unknown): string | undefined {
  if (value === undefined) return 'the result has no structuredContent';
  try {
    const error = new Validator(structuredClone(schema) as Schema, '2020-12').validate(value).errors.at(-1);
    const place = `structuredContent${decodeURI(error?.instanceLocation ?? '')
      .slice(1)
      .replaceAll('/', '.')}`;
    return (
      error &&
      (error.keyword === 'false'
        ? `${place} is not in the schema, which allows nothing more.`
        : `${place}: ${error.error}`)
    );
  } catch {
    // A schema that this validator cannot follow is no evidence against the result.
    return undefined;
  }
}

/** Whether any value in the result appears in the text. */
function isShownIn(text: string, value: unknown, depth = 0): boolean {
  if (typeof value === 'string' || typeof value === 'number')
    return String(value).length > 1 && text.includes(String(value).slice(0, 30));
  return (
    typeof value === 'object' &&
    value !== null &&
    depth < 8 &&
    Object.values(value).some((inner) => isShownIn(text, inner, depth + 1))
  );
}

function fixForStray(line: string): string {
  return /\[(?:tsx|nodemon)\]|Restarting ['"]/.test(line)
    ? 'A watcher cannot wrap a stdio server, since it uses stdin and stdout itself. Start the server directly, use Widgetscope’s --watch, and log to stderr.'
    : 'Log to stderr; stdout is only for the protocol.';
}

function fixForWaiting(
  word: string,
  result: JsonObject,
  { body, dialect }: WidgetSource,
): Pick<Draft, 'fix' | 'snippet'> {
  if (/^(?:undefined|NaN)$/i.test(word))
    return { fix: 'It reads a field that the result lacks. Compare its code with the Data tab.' };
  if (dialect === 'apps-sdk')
    return {
      fix: 'Draw from window.openai.toolOutput at load and whenever it changes, and check the fields that it reads.',
      snippet: "draw();\naddEventListener('openai:set_globals', draw);",
    };
  return result.structuredContent === undefined && /\.structuredContent\b/.test(body)
    ? {
        fix: 'The result has no structuredContent. If the widget reads that, return it from the tool.',
        snippet: 'return { content, structuredContent: data };',
      }
    : {
        fix: 'Attach the handler before connecting, since the result is sent once, and check the fields that it reads.',
        snippet: ATTACH_FIRST,
      };
}

export const results: Family = {
  title: 'The server and its results',
  server: [
    {
      id: 'server/stray-output',
      severity: 'warning',
      summary: 'The server sends something that is not JSON-RPC, or answers a request that was never made.',
      check: ({ strays }) =>
        strays.map(({ id: eventId, kind, summary }) => ({
          severity: 'warning',
          key: kind,
          message:
            kind === 'malformed'
              ? `The server sent “${excerpt(summary, 80)}”, which is not JSON-RPC. Claude Desktop is reported to show a parse error for such a line (yosider/cosense-mcp-server#17).`
              : `The server sent a response that no host is waiting for. ${summary}`,
          fix: kind === 'malformed' ? fixForStray(summary) : 'Answer each request once, with its own id.',
          snippet: kind === 'malformed' ? 'console.error(…)' : undefined,
          eventId,
        })),
    },
    {
      id: 'server/listing',
      severity: 'error',
      summary: 'A list fails, repeats its cursor, or has unnamed or duplicate entries.',
      check: ({ catalogue }) =>
        catalogue.problems.map((message) => ({
          severity: 'error',
          message,
          fix: /^\S+ failed\./.test(message)
            ? 'Hosts then list none of them. With the SDK, look for a schema that JSON Schema cannot express, such as z.date() or z.bigint().'
            : 'Return each entry once, with its name, and a new nextCursor for each page but the last.',
        })),
    },
  ],
  tool: [
    {
      id: 'server/invalid-tool',
      severity: 'error',
      summary: 'A tool’s definition does not match the MCP schema.',
      check: ({ tool }) => {
        const issues = ToolSchema.safeParse(tool).error?.issues;
        return (
          issues && {
            severity: 'error',
            message: `The definition is invalid, and hosts built on the SDK then reject the whole list. ${describeIssues(issues)}`,
            fix: 'Fix that field. Every tool needs at least this:',
            snippet: '"inputSchema": { "type": "object" }',
          }
        );
      },
    },
    {
      id: 'server/call-failed',
      severity: 'error, warning',
      summary: 'The call gets no result (an error), or a result with `isError`.',
      check: ({ run, result }) =>
        run?.status === 'failed' && {
          severity: run.failure ? 'error' : 'warning',
          message:
            run.failure?.message ?? `The tool returned an error: ${excerpt(textOfContent(result?.content))}`,
          fix: 'Check the arguments, and the server’s stderr.',
          eventId: run.resultEventId ?? run.id,
          explains: SYMPTOMS,
        },
    },
    {
      id: 'server/invalid-result',
      severity: 'error',
      summary: 'A result does not match the MCP schema, or the tool’s own `outputSchema`.',
      check: ({ run, result, tool }) => {
        if (!result) return undefined;
        const issues = CallToolResultSchema.safeParse(result).error?.issues;
        const mismatch =
          !result.isError &&
          isObject(tool.outputSchema) &&
          schemaMismatch(tool.outputSchema, result.structuredContent);
        const fault = issues
          ? `is not valid MCP. ${describeIssues(issues)}`
          : mismatch && `does not fit the tool’s outputSchema: ${mismatch}`;
        return (
          typeof fault === 'string' && {
            severity: 'error',
            message: `The result ${fault}`,
            fix: issues
              ? 'Fix that field; hosts and widgets built on the SDK drop the whole result.'
              : 'Make the result and the schema agree; hosts reject the call before any render.',
            eventId: run?.resultEventId,
            explains: [...SYMPTOMS, 'design/no-fallback'],
          }
        );
      },
    },
    {
      id: 'data/resource-link',
      severity: 'warning',
      summary: 'A widget’s result holds a `resource_link`.',
      check: ({ run, result, template }) =>
        template &&
        asArray(result?.content).some((block) => asObject(block).type === 'resource_link') && {
          severity: 'warning',
          message:
            'The result holds a resource_link. claude.ai is reported to deliver no result to the widget then (anthropics/claude-ai-mcp#753).',
          fix: 'Put the URI in a text block or in structuredContent.',
          eventId: run?.resultEventId,
        },
    },
    {
      id: 'data/result-too-large',
      severity: 'warning',
      summary: 'A widget’s result is over 150,000 characters.',
      check: ({ run, result, template }) => {
        const length = template && result ? JSON.stringify(result).length : 0;
        return (
          length > CLAUDE_RESULT_LENGTH && {
            severity: 'warning',
            message: `The result is ${length.toLocaleString('en-US')} characters. Above about 150,000, Claude can give the widget only a pointer to a file.`,
            fix: 'Return a first page, and let the widget fetch the rest with an app-only tool.',
            eventId: run?.resultEventId,
            explains: ['design/payload-too-large'],
          }
        );
      },
    },
  ],
  widget: [
    {
      id: 'data/no-tool-output',
      severity: 'warning',
      summary: 'The widget reads `toolOutput`, and the result has no `structuredContent`.',
      check: ({ source, result, run }) =>
        source.expectsOpenAi &&
        source.body.includes('toolOutput') &&
        result !== undefined &&
        !result.isError &&
        result.structuredContent === undefined && {
          severity: 'warning',
          message:
            'The widget reads toolOutput, which is null in ChatGPT because the result has no structuredContent.',
          fix: 'Return the widget’s data there.',
          snippet: 'return { content, structuredContent: data };',
          eventId: run?.resultEventId,
          explains: ['data/not-shown'],
        },
    },
    {
      id: 'data/late-handler',
      severity: 'warning',
      summary: 'The SDK reports a handler for the input or the result that was attached after the handshake.',
      check: ({ render }) =>
        render.events
          .filter(({ flag }) => flag === 'data/late-handler')
          .map(({ id: eventId, summary }) => ({
            severity: 'warning',
            message: `The widget attached its ${/"(\w+)"/.exec(summary)?.[1]} handler after connect(). Hosts send that once, so it may never be called.`,
            fix: 'Attach it before connecting.',
            snippet: ATTACH_FIRST,
            eventId,
            explains: ['data/not-shown'],
          })),
    },
    {
      id: 'data/not-shown',
      severity: 'warning',
      summary: 'The widget has its result, and still says that it is waiting.',
      check: ({ render: { paint, isSettled }, result, source }) =>
        paint &&
        isSettled &&
        source.route === 'template' &&
        result !== undefined &&
        waitingWord(paint) !== undefined &&
        !isShownIn(paint.text, [result.structuredContent, textOfContent(result.content)]) && {
          severity: 'warning',
          message: `The widget was given its result, but still shows “${excerpt(paint.text, 80)}”.`,
          ...fixForWaiting(waitingWord(paint) ?? '', result, source),
          eventId: paint.eventId,
        },
    },
  ],
};
