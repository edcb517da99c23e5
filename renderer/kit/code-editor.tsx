import type { editor } from 'monaco-editor/editor';
import { createContext, use, useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import './code-editor.css';

export const EditorTheme = createContext<'light' | 'dark'>('light');

export type Language = 'json' | 'html' | 'plaintext';

interface CodeEditorProps {
  label: string;
  text: string;
  language: Language;
  /** A line to scroll to and select. A new object asks again. */
  reveal?: { line: number };
  /** Without it, the editor is read-only. */
  onChange?(text: string): void;
}

/** Wrapping a minified bundle would stall the window. */
const MAX_WRAPPED_LENGTH = 100_000;

const OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  automaticLayout: true,
  fontSize: 12,
  fontFamily: 'var(--mono)',
  tabSize: 2,
  wordWrap: 'on',
  wrappingIndent: 'indent',
  lineDecorationsWidth: 2,
  lineNumbersMinChars: 3,
  padding: { top: 6, bottom: 6 },
  minimap: { enabled: false },
  stickyScroll: { enabled: false },
  scrollbar: { verticalScrollbarSize: 8, useShadows: false },
  scrollBeyondLastLine: false,
  overviewRulerLanes: 0,
  renderLineHighlight: 'none',
  occurrencesHighlight: 'off',
  quickSuggestions: false,
  // A link in a payload is the server's word, and nothing opens without a confirmation.
  links: false,
  tabFocusMode: true,
};

/** Monaco, loaded on first use. Until then the text stands in for it. */
export function CodeEditor({ label, text, language, reveal, onChange }: CodeEditorProps): ReactNode {
  const theme = use(EditorTheme);
  const host = useRef<HTMLDivElement>(null);
  const isSettingText = useRef(false);
  const [loaded, setLoaded] = useState<{ api: typeof editor; instance: editor.IStandaloneCodeEditor }>();

  const create = useEffectEvent((api: typeof editor, element: HTMLElement) =>
    api.create(element, { ...OPTIONS, value: text, language, theme, readOnly: !onChange, ariaLabel: label }),
  );
  const report = useEffectEvent((changed: string) => onChange?.(changed));

  useEffect(() => {
    let instance: editor.IStandaloneCodeEditor | undefined;
    let isGone = false;
    void import('./monaco').then(({ editor: api }) => {
      if (isGone || !host.current) return;
      const created = create(api, host.current);
      created.onDidChangeModelContent(() => isSettingText.current || report(created.getValue()));
      instance = created;
      setLoaded({ api, instance });
    });
    return () => {
      isGone = true;
      instance?.dispose();
    };
  }, []);

  useEffect(() => {
    const model = loaded?.instance.getModel();
    if (!loaded || !model) return;
    loaded.api.setModelLanguage(model, language);
    loaded.instance.updateOptions({
      lineNumbers: language === 'html' ? 'on' : 'off',
      wordWrap: text.length > MAX_WRAPPED_LENGTH ? 'off' : 'on',
    });
    if (model.getValue() === text) return;
    isSettingText.current = true;
    model.setValue(text);
    isSettingText.current = false;
    loaded.instance.setScrollTop(0);
  }, [loaded, text, language]);

  useEffect(() => {
    if (!loaded || !reveal) return;
    const { line } = reveal;
    loaded.instance.setSelection({
      startLineNumber: line,
      startColumn: 1,
      endLineNumber: line,
      endColumn: Number.MAX_SAFE_INTEGER,
    });
    loaded.instance.revealLineInCenter(line);
  }, [loaded, reveal]);

  useEffect(() => loaded?.api.setTheme(theme), [loaded, theme]);

  return (
    <div className="code-editor">
      <div ref={host} />
      {!loaded && <pre>{text.slice(0, 5000)}</pre>}
    </div>
  );
}
