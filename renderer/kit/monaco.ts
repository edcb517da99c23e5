import { editor } from 'monaco-editor/editor';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import 'monaco-editor/features/register.all';
import 'monaco-editor/languages/definitions/css/register';
import 'monaco-editor/languages/definitions/html/register';
import 'monaco-editor/languages/definitions/javascript/register';
import JsonWorker from 'monaco-editor/languages/features/json/json.worker?worker';
import { jsonDefaults } from 'monaco-editor/languages/features/json/register';

self.MonacoEnvironment = {
  getWorker: (_id, label) => (label === 'json' ? new JsonWorker() : new EditorWorker()),
};

// A `$schema` in a payload must not be fetched, or complained about.
jsonDefaults.setDiagnosticsOptions({
  validate: true,
  enableSchemaRequest: false,
  schemaValidation: 'ignore',
  schemaRequest: 'ignore',
});

const jsonColours = (key: string, text: string, literal: string): editor.ITokenThemeRule[] => [
  { token: 'string.key.json', foreground: key },
  { token: 'string.value.json', foreground: text },
  { token: 'number', foreground: literal },
  { token: 'keyword.json', foreground: literal },
];
const plainBrackets = (color: string): editor.IColors =>
  Object.fromEntries([1, 2, 3].map((depth) => [`editorBracketHighlight.foreground${depth}`, color]));
editor.defineTheme('light', {
  base: 'vs',
  inherit: true,
  rules: jsonColours('2458d3', '17703a', '8a3fc4'),
  colors: plainBrackets('#5c6472'),
});
editor.defineTheme('dark', {
  base: 'vs-dark',
  inherit: true,
  rules: jsonColours('8fb2ff', '8fd6a8', 'd2a8ff'),
  colors: { 'editor.background': '#1b1d22', ...plainBrackets('#9ea6b4') },
});

export { editor };
