import { Monitor, Moon, Play, Square, Sun } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { CONSENT_MODES, THEME_CHOICES } from '../../shared/backend-api';
import type { Run } from '../../shared/runs';
import { Button, Toggle } from '../kit/button';
import { sendableArguments, useArguments } from '../stores/arguments';
import { backend } from '../stores/backend';
import { usePreferences } from '../stores/preferences';
import { runSelectedTool, shownRun, useRuns } from '../stores/runs';
import { selectedServer, selectedTool, useServers } from '../stores/servers';
import './toolbar.css';

export const RUN_KEYS = navigator.userAgent.includes('Mac') ? '⌘↵' : 'Ctrl+Enter';

const CONSENT_NAMES = { ask: 'Ask', allow: 'Allow', deny: 'Deny' };
const THEMES = {
  system: { icon: <Monitor />, name: 'System theme' },
  light: { icon: <Sun />, name: 'Light theme' },
  dark: { icon: <Moon />, name: 'Dark theme' },
};

export function Toolbar(): ReactNode {
  const server = useServers(selectedServer);
  const tool = useServers(selectedTool);
  const run = useRuns(shownRun);
  const { consent, theme } = usePreferences();
  const error = useArguments((state) => server && tool && sendableArguments(state, server.id, tool).error);
  useRunShortcut();

  return (
    <div className="toolbar">
      <Button
        isPrimary
        title={error ?? `Call the tool (${RUN_KEYS})`}
        aria-keyshortcuts="Control+Enter Meta+Enter"
        disabled={server?.status !== 'connected' || !tool || error !== undefined}
        onClick={() => void runSelectedTool()}
      >
        <Play />
        Run
      </Button>
      <h1 className="clip">{tool?.name ?? 'No tool'}</h1>
      {run?.status === 'running' && <CallProgress run={run} />}
      <span className="grow" />
      <label className="toolbar-choice" title="What happens when a widget calls a tool">
        <span className="muted">Widget calls</span>
        <select
          className="field"
          value={consent}
          onChange={({ target }) => void backend.setConsent(CONSENT_MODES[target.selectedIndex] ?? 'ask')}
        >
          {CONSENT_MODES.map((mode) => (
            <option key={mode} value={mode}>
              {CONSENT_NAMES[mode]}
            </option>
          ))}
        </select>
      </label>
      <div className="theme-switch" role="group" aria-label="Theme">
        {THEME_CHOICES.map((choice) => (
          <Toggle
            key={choice}
            isOn={choice === theme}
            aria-label={THEMES[choice].name}
            title={THEMES[choice].name}
            onClick={() => void backend.setTheme(choice)}
          >
            {THEMES[choice].icon}
          </Toggle>
        ))}
      </div>
    </div>
  );
}

function CallProgress({ run: { id, progress } }: { run: Run }): ReactNode {
  const count =
    progress && (progress.total ? `${progress.progress} of ${progress.total}` : String(progress.progress));
  return (
    <div className="call-progress">
      <Button onClick={() => void backend.cancel(id)}>
        <Square />
        Cancel
      </Button>
      <progress
        aria-label="Progress"
        max={progress?.total}
        value={progress?.total ? progress.progress : undefined}
      />
      <span className="muted clip">{[count, progress?.message].filter(Boolean).join(' · ')}</span>
    </div>
  );
}

function useRunShortcut(): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (
        event.key !== 'Enter' ||
        !(event.ctrlKey || event.metaKey) ||
        document.querySelector('dialog[open]')
      )
        return;
      // Caught on the way down, before Monaco takes it to insert a line.
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) void runSelectedTool();
    }
    addEventListener('keydown', onKeyDown, true);
    return () => removeEventListener('keydown', onKeyDown, true);
  }, []);
}
