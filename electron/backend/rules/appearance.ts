import { readHostEvents } from '../../../shared/host-events';
import { asObject, tryParseJson } from '../../../shared/json';
import { isBlank } from '../../../shared/paint';
import { liveChanges } from './live';
import { phasesOf } from './live-phases';
import { flagged, fromWidget, type Draft, type Family, type Render, type WidgetCase } from './rule';
import { lineAt } from './template-scan';

const SLACK_PX = 24;
const HOST_VARIABLE =
  /var\(\s*(--(?:color-(?:background|text|border|ring)|font-(?:text|heading|weight)|border-radius)-[\w-]+|--font-(?:sans|mono))\s*\)/g;

const THEME_HOLDERS = { 'mcp-apps': 'hostContext', 'apps-sdk': 'window.openai', 'mcp-ui': 'renderData' };
const MEASURES_FRAME = /documentElement\.(?:scroll|client)Height|\binnerHeight\b/;

/** Code that reports the content's height, in the way that this widget reports. */
function sizeReporter(method?: string): string {
  const post = (message: string): string => `parent.postMessage({ ${message} }, '*');`;
  const report =
    method === 'openai.notifyIntrinsicHeight'
      ? 'window.openai.notifyIntrinsicHeight(height);'
      : method === 'ui-size-change'
        ? post(`type: 'ui-size-change', payload: { height }`)
        : post(`jsonrpc: '2.0', method: 'ui/notifications/size-changed', params: { height }`);
  return `new ResizeObserver(() => {\n  const height = document.documentElement.offsetHeight;\n  ${report}\n}).observe(document.documentElement);`;
}

function lastReport(render: Render): { height: number; method: string; eventId: string } | undefined {
  const report = fromWidget(
    render,
    'ui/notifications/size-changed',
    'ui-size-change',
    'openai.notifyIntrinsicHeight',
  ).at(-1);
  const { params, payload } = asObject(tryParseJson(report?.payload ?? ''));
  const { height } = asObject(params ?? payload);
  return report && typeof height === 'number'
    ? { height, method: report.method, eventId: report.id }
    : undefined;
}

function neverShrinks({ render, source }: WidgetCase): Draft | undefined {
  const { paint, isSettled } = render;
  const report = lastReport(render);
  if (!paint || !report || !isSettled || Math.abs(paint.frameHeight - report.height) > 1) return undefined;
  const needed = paint.leastHeight ?? paint.contentHeight;
  if (isBlank(paint) || report.height - needed < 4 * SLACK_PX || phasesOf(render).at(-1)?.mode !== 'inline')
    return undefined;
  // A height that the content has never had may be meant.
  const hadIt = readHostEvents(render.events, 'paint').some(
    ({ leastHeight, contentHeight }) =>
      Math.abs((leastHeight ?? contentHeight) - report.height) <= 2 * SLACK_PX,
  );
  const stretches = paint.leastHeight !== undefined;
  const measuresFrame = !stretches && MEASURES_FRAME.test(source.body);
  if (!hadIt && !(measuresFrame && report.height === readHostEvents(render.events, 'paint')[0]?.frameHeight))
    return undefined;
  return {
    severity: 'warning',
    message: `The widget’s content needs ${needed} px, but it reports ${report.height} px, ${stretches || measuresFrame ? 'the frame’s own height' : 'as it did when it was taller'}, so the frame never shrinks.`,
    ...(stretches
      ? { fix: 'The root is at least as tall as the frame. Take 100vh and height: 100% off it.' }
      : {
          fix: measuresFrame
            ? 'The root’s scrollHeight, its clientHeight and innerHeight are never less than the frame’s height. Measure the content.'
            : 'Report the height whenever the content changes, also when it gets shorter.',
          snippet: sizeReporter(report.method),
        }),
    eventId: report.eventId,
  };
}

export const appearance: Family = {
  title: 'Size and theme',
  widget: [
    ...liveChanges,
    {
      id: 'size/never-reported',
      severity: 'warning',
      summary: 'An MCP Apps widget completes the handshake and never reports its size.',
      check: ({ render }) => {
        const [initialized] = fromWidget(render, 'ui/notifications/initialized');
        return (
          initialized &&
          render.isSettled &&
          fromWidget(render, 'ui/notifications/size-changed').length === 0 && {
            severity: 'warning',
            message: `The widget never reports its height (${render.paint?.contentHeight ?? 0} px). Claude Desktop shows nothing until it has one, and other hosts show only a strip.`,
            fix: 'Report it whenever it changes. The official SDK does that for you.',
            snippet: sizeReporter(),
            eventId: initialized.id,
          }
        );
      },
    },
    {
      id: 'size/collapsed',
      severity: 'error',
      summary: 'The widget has content and reports a height of almost 0.',
      check: ({ render }) => {
        const report = lastReport(render);
        return (
          report &&
          render.isSettled &&
          report.height < 10 &&
          (render.paint?.frameHeight ?? 0) < 10 &&
          !isBlank(render.paint) && {
            severity: 'error',
            message: `The widget reports a height of ${report.height} px, so its content cannot be seen.`,
            fix: 'Give the root a real height. Content that is positioned, or sized in percent, adds none.',
            snippet: 'body { min-height: 400px; }',
            eventId: report.eventId,
            explains: ['size/clipped'],
          }
        );
      },
    },
    {
      id: 'size/clipped',
      severity: 'warning',
      summary: 'The content is taller than the height that the widget reports, or wider than its frame.',
      check: ({ render }) => {
        const { paint, isSettled } = render;
        const report = lastReport(render);
        if (!paint || !isSettled) return undefined;
        return [
          report &&
            Math.abs(paint.frameHeight - report.height) <= 1 &&
            paint.contentHeight > report.height + SLACK_PX &&
            (paint.overflowY ?? Infinity) > SLACK_PX / 2 && {
              severity: 'warning',
              key: 'height',
              message: `The widget reports ${report.height} px, but its content is ${paint.contentHeight} px tall, so every host cuts it off.`,
              fix: 'Report the height again whenever the content changes.',
              snippet: sizeReporter(report.method),
              eventId: report.eventId,
            },
          paint.overflowX > SLACK_PX && {
            severity: 'warning',
            key: 'width',
            message: `The content is ${paint.overflowX} px wider than its frame, and no host widens a frame.`,
            fix: 'Let the layout shrink: use max-width instead of width.',
            eventId: paint.eventId,
          },
        ];
      },
    },
    {
      id: 'size/never-shrinks',
      severity: 'warning',
      summary: 'The reported height stays at the frame’s own when the content is much shorter.',
      check: neverShrinks,
    },
    {
      id: 'size/loop',
      severity: 'error',
      summary: 'The reported height follows the frame’s own, so the frame would grow or shrink without end.',
      check: ({ render }) =>
        flagged('size/loop', render, {
          severity: 'error',
          fix: 'Take 100vh and height: 100% off the root, or report a fixed height.',
          explains: ['size/clipped', 'size/never-shrinks'],
        }),
    },
    {
      id: 'theme/unreadable',
      severity: 'warning',
      summary:
        'Much of the text has almost no contrast with what the window shows behind it. Text on a picture, a gradient or another element is not judged.',
      check: ({ render: { paint, isSettled } }) =>
        isSettled &&
        paint?.unreadable !== undefined && {
          severity: 'warning',
          message: `Text such as “${paint.unreadable}” cannot be read against its background.`,
          fix: 'Set the text colour and the background together, for both themes.',
          snippet: ':root { color-scheme: light dark; color: light-dark(#111, #eee); }',
          eventId: paint.eventId,
        },
    },
    {
      id: 'theme/ignores-dark',
      severity: 'info',
      summary: 'The widget stays light in a dark host.',
      check: ({ render: { paint, isSettled }, source: { dialect } }) =>
        isSettled &&
        paint?.isLightOnDark === true && {
          severity: 'info',
          message: 'The widget stays light while the host is dark.',
          fix: 'Follow the theme that the host sends; not every host drives prefers-color-scheme.',
          snippet: `document.documentElement.style.colorScheme = ${THEME_HOLDERS[dialect]}.theme;`,
          eventId: paint.eventId,
        },
    },
    {
      id: 'theme/variable-without-fallback',
      severity: 'warning',
      summary: 'A host’s style variable is used with no fallback and no default of the widget’s own.',
      check: ({ scan, source }) =>
        scan.styles.flatMap(({ text, line }) =>
          [...text.matchAll(HOST_VARIABLE)]
            // The whole template is much longer to search than its style sheet.
            .filter(([, name]) => !text.includes(`${name}:`) && !source.body.includes(`${name}:`))
            .map(({ 1: name, index }) => ({
              severity: 'warning' as const,
              key: 'variables',
              message: `${name} is used with no fallback. A host may send no style variables at all (reported in modelcontextprotocol/ext-apps#130).`,
              fix: 'Give each host variable a fallback.',
              snippet: `var(${name}, /* your value */)`,
              line: line + lineAt(text, index) - 1,
            })),
        ),
    },
  ],
};
