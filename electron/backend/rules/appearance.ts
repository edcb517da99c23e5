import { asObject, tryParseJson } from '../../../shared/json';
import { isBlank } from '../../../shared/paint';
import { flagged, fromWidget, type Family, type Render } from './rule';
import { lineAt } from './template-scan';

const SLACK_PX = 24;
const HOST_VARIABLE =
  /var\(\s*(--(?:color-(?:background|text|border|ring)|font-(?:text|heading|weight)|border-radius)-[\w-]+|--font-(?:sans|mono))\s*\)/g;

const REPORT_SIZE = `new ResizeObserver(() => parent.postMessage({
  jsonrpc: '2.0', method: 'ui/notifications/size-changed', params: { height: document.documentElement.offsetHeight },
}, '*')).observe(document.documentElement);`;

function lastReport(render: Render): { height: number; eventId: string } | undefined {
  const report = fromWidget(
    render,
    'ui/notifications/size-changed',
    'ui-size-change',
    'openai.notifyIntrinsicHeight',
  ).at(-1);
  const { params, payload } = asObject(tryParseJson(report?.payload ?? ''));
  const { height } = asObject(params ?? payload);
  return report && typeof height === 'number' ? { height, eventId: report.id } : undefined;
}

export const appearance: Family = {
  title: 'Size and theme',
  widget: [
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
            snippet: REPORT_SIZE,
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
            paint.contentHeight > report.height + SLACK_PX && {
              severity: 'warning',
              key: 'height',
              message: `The widget reports ${report.height} px, but its content is ${paint.contentHeight} px tall, so every host cuts it off.`,
              fix: 'Report the height again whenever the content changes.',
              snippet: REPORT_SIZE,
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
      id: 'size/loop',
      severity: 'error',
      summary: 'The reported height follows the frame’s own, so the frame would grow or shrink without end.',
      check: ({ render }) =>
        flagged('size/loop', render, {
          severity: 'error',
          fix: 'Take 100vh and height: 100% off the root, or report a fixed height.',
          explains: ['size/clipped'],
        }),
    },
    {
      id: 'theme/unreadable',
      severity: 'warning',
      summary:
        'Much of the text has almost no contrast. A page without a background is checked against the host’s background.',
      check: ({ render: { paint, isSettled } }) =>
        isSettled &&
        paint?.unreadable !== undefined && {
          severity: 'warning',
          message: `Text such as “${paint.unreadable}” cannot be read against its background, or against the host’s where it has none.`,
          fix: 'Set the text colour and the background together, for both themes.',
          snippet: ':root { color-scheme: light dark; color: light-dark(#111, #eee); }',
          eventId: paint.eventId,
        },
    },
    {
      id: 'theme/ignores-dark',
      severity: 'info',
      summary: 'The widget stays light in a dark host.',
      check: ({ render: { paint, isSettled } }) =>
        isSettled &&
        paint?.isLightOnDark === true && {
          severity: 'info',
          message: 'The widget stays light while the host is dark.',
          fix: 'Follow the theme that the host sends; not every host drives prefers-color-scheme.',
          snippet: 'document.documentElement.style.colorScheme = hostContext.theme;',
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
            .filter(([, name]) => !source.body.includes(`${name}:`))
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
