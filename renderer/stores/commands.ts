import { flushSync } from 'react-dom';
import { commandOf, keysOf, type CommandId } from '../../shared/commands';
import { backend } from './backend';
import { usePanes, type BottomTab } from './panes';
import { themeOf, usePreferences } from './preferences';
import { exportRecording, setOpeningShown } from './recordings';
import { runSelectedTool, useRuns } from './runs';
import { openServerDialog, selectedServer, setImporting, useServers } from './servers';
import { hostServices, stage, useStage } from './stage';

const IS_MAC = navigator.userAgent.includes('Mac');

const show = (bottom: BottomTab) => (): void => usePanes.setState({ bottom });

const ACTIONS: Record<CommandId, () => unknown> = {
  palette: () => usePanes.setState({ isPaletteShown: true }),
  run: runSelectedTool,
  remount: () => stage.remount(),
  'stop-widget': () => undefined,
  'focus-widget': () => undefined,
  allow: () => undefined,
  deny: () => undefined,
  cancel: () => {
    const calls = useStage.getState().slots.flatMap(({ view }) => view?.calls ?? []);
    for (const handle of [useRuns.getState().shownId, ...calls.map((call) => call.handle)])
      if (handle) void backend.cancel(handle);
  },
  restart: () => {
    const server = selectedServer(useServers.getState());
    if (server) void backend.reconnect(server.id);
  },
  'switch-theme': () => backend.setTheme(themeOf(usePreferences.getState()) === 'dark' ? 'light' : 'dark'),
  'show-log': show('Log'),
  'show-problems': show('Problems'),
  'show-what-if': show('What if'),
  'show-mocks': show('Mocks'),
  'filter-log': () => {
    flushSync(show('Log'));
    document.querySelector<HTMLInputElement>('.log-filter')?.select();
  },
  'clear-log': () => backend.clearJournal(),
  'add-server': () => openServerDialog(),
  import: () => setImporting(true),
  'open-recording': () => setOpeningShown(true),
  'export-recording': exportRecording,
};

export function runCommand(id: CommandId): void {
  if (!document.querySelector('dialog[open]')) ACTIONS[id]();
}

export function spellKeys(id: CommandId): string | undefined {
  const keys = keysOf(id);
  return IS_MAC
    ? keys?.replace('CmdOrCtrl+', '⌘').replace('Shift+', '⇧').replace('Enter', '↵')
    : keys?.replace('CmdOrCtrl', 'Ctrl');
}

export function listenForCommands(): void {
  function onKeyDown(event: KeyboardEvent): void {
    const id = commandOf(event, IS_MAC);
    if (!id) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) runCommand(id);
  }
  // On the way down, before Monaco takes a key for itself.
  addEventListener('keydown', onKeyDown, true);
  hostServices.onShortcut.subscribe(runCommand);
  window.desktop?.onMenuCommand(runCommand);
}
