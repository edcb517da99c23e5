import { BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron';
import type { MenuCommand } from '../../shared/backend-api';
import { CHANNELS } from './channels';

export function menuTemplate(platform: NodeJS.Platform): MenuItemConstructorOptions[] {
  const isMac = platform === 'darwin';
  const command = (label: string, name: MenuCommand, accelerator?: string): MenuItemConstructorOptions => ({
    label,
    accelerator,
    click: () => BrowserWindow.getAllWindows()[0]?.webContents.send(CHANNELS.menu, name),
  });
  return [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: 'File',
      submenu: [
        command('Add Server…', 'add-server', 'CmdOrCtrl+N'),
        command('Import Servers…', 'import'),
        { type: 'separator' },
        command('Open Recording…', 'open-recording', 'CmdOrCtrl+O'),
        command('Export Recording…', 'export-recording', 'CmdOrCtrl+S'),
        { type: 'separator' },
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    // Without this role, copy and paste stop working on macOS.
    { role: 'editMenu' },
    {
      label: 'Tool',
      submenu: [
        // The page handles this key itself, as it must in a browser; the menu only shows it.
        { ...command('Run', 'run', 'CmdOrCtrl+Enter'), registerAccelerator: false },
        command('Clear Log', 'clear-log'),
      ],
    },
    { role: 'viewMenu' },
    { role: 'windowMenu' },
  ];
}

export function installMenu(): void {
  Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate(process.platform)));
}

export function addContextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    if (!isEditable && selectionText === '') return;
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
    Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
  });
}
