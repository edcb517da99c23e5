/* global require, exports, process */
/* oxlint-disable typescript/no-require-imports -- VS Code loads an extension as CommonJS */
// Takes the model's place in the chat, and obeys the test: one line of JSON for each command, and one for its answer.
const { connect } = require('node:net');
const { createInterface } = require('node:readline');
const { chat, commands, lm, workspace } = require('vscode');

const MODEL = {
  id: 'stand-in',
  family: 'stand-in',
  name: 'Stand-in',
  version: '1',
  isDefault: true,
  isUserSelectable: true,
  capabilities: { toolCalling: true },
  maxInputTokens: 100_000,
  maxOutputTokens: 100,
};

/** What the next chat request does. Only a call made inside one gets a widget. */
let onRequest;

/** Runs `action` as the answer to a request in a new chat. */
async function inChat(action) {
  await commands.executeCommand('workbench.action.chat.newChat');
  return new Promise((resolve, reject) => {
    onRequest = (request) => action(request).then(resolve, reject);
    commands.executeCommand('workbench.action.chat.open', { query: 'Go on.' }).then(undefined, reject);
  });
}

const offeredTools = () => lm.tools.map(({ name }) => name).filter((name) => name.startsWith('mcp_'));

const actions = {
  /** A chat request is what starts the servers. */
  listTools: () => inChat(async () => offeredTools()),
  callTool: (tool, input) =>
    inChat(async ({ toolInvocationToken }) => {
      const name = offeredTools().find((offered) => offered.endsWith(`_${tool}`));
      if (!name) throw new Error(`The model is not offered ${tool}, but only ${offeredTools()}.`);
      const { content } = await lm.invokeTool(name, { input, toolInvocationToken });
      return content.map(({ value }) => value);
    }),
  setTheme: (name) => workspace.getConfiguration('workbench').update('colorTheme', name, true),
};

exports.activate = () => {
  // The chat takes no request until this vendor has a default model. It is never asked anything.
  lm.registerLanguageModelChatProvider('copilot', {
    provideLanguageModelChatInformation: () => [MODEL],
    provideLanguageModelChatResponse: async () => undefined,
    provideTokenCount: async () => 0,
  });
  chat.createChatParticipant('widgetscope.stand-in', (request) => onRequest(request));

  const test = connect(Number(process.env.WIDGETSCOPE_TEST_PORT), '127.0.0.1');
  createInterface({ input: test }).on('line', async (line) => {
    const [action, ...args] = JSON.parse(line);
    const answer = await actions[action](...args).then(
      (value) => ({ value }),
      (error) => ({ error: error.message }),
    );
    test.write(`${JSON.stringify(answer)}\n`);
  });
};
