import { asObject } from '../../../shared/json';
import { CHECKOUT_TOOL } from '../../../shared/widgets/checkout';
import { FILE_FIELDS, fileParamsOf, fileSchemaFault } from '../../../shared/widgets/files';
import { brokenOn, flagged, json, SYMPTOMS, type Draft, type Family } from './rule';

const FILE_SCHEMA = {
  type: 'object',
  properties: Object.fromEntries(FILE_FIELDS.map((field) => [field, { type: 'string' }])),
  required: ['download_url', 'file_id'],
};
const SESSION = {
  id: 'session_1',
  currency: 'usd',
  totals: [{ type: 'total', display_text: 'Total', amount: 1250 }],
};

export const appsSdk: Family = {
  title: 'Apps SDK',
  tool: [
    {
      id: 'files/invalid-schema',
      severity: 'warning',
      summary: 'An argument in `openai/fileParams` has a schema that OpenAI’s review would reject.',
      check: ({ tool }) => {
        const listed = asObject(tool._meta)['openai/fileParams'];
        const names = fileParamsOf(tool);
        if (listed !== undefined && (!Array.isArray(listed) || listed.length > names.length))
          return {
            severity: 'warning',
            message: '_meta["openai/fileParams"] is not an array of names.',
            fix: 'List the top-level arguments that take files.',
            snippet: json({ _meta: { 'openai/fileParams': ['file'] } }),
          };
        return names.map((name): Draft | undefined => {
          const fault = fileSchemaFault(tool.inputSchema, name);
          return fault === undefined
            ? undefined
            : {
                severity: 'warning',
                message: `The file argument ${name} ${fault}, so OpenAI’s review would reject the tool.`,
                fix: 'Declare all four fields of a file, and require only the first two.',
                snippet: json({ [name]: FILE_SCHEMA }),
              };
        });
      },
    },
  ],
  widget: [
    {
      id: 'visibility/not-accessible',
      severity: 'warning',
      summary:
        'The widget calls a tool that only `openai/widgetAccessible` forbids, and the host lets that pass.',
      check: ({ render, profile }) => {
        const { hosts } = brokenOn(profile, 'openAi', (host) => host.openAi?.widgetAccessible === 'required');
        return flagged('visibility/not-accessible', render, {
          severity: 'warning',
          fix: `Set that key on the tool, or the call fails in ${hosts}.`,
          snippet: json({ _meta: { 'openai/widgetAccessible': true } }),
        });
      },
    },
    {
      id: 'checkout/refused',
      severity: 'error',
      summary:
        'The widget requests a checkout with an invalid session, or its server has no `complete_checkout`.',
      check: ({ render }) =>
        flagged('checkout/refused', render, { severity: 'error', fix: '', explains: SYMPTOMS }).map((draft) =>
          draft.message.includes(CHECKOUT_TOOL)
            ? {
                ...draft,
                fix: `Add the tool ${CHECKOUT_TOOL}. It takes checkout_session_id, buyer and payment_data, and returns the order in structuredContent.`,
              }
            : {
                ...draft,
                fix: 'Give the session an id, a currency and its totals, with amounts in minor units.',
                snippet: json(SESSION),
              },
        ),
    },
  ],
};
