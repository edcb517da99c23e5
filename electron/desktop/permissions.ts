import { dialog, type BrowserWindow } from 'electron';
import type { Permission } from '../../shared/hosts/profile';
import { siteOfHost } from '../../shared/sandbox-site';
import type { Backend } from '../backend';

const DEVICES: Record<string, Permission> = { video: 'camera', audio: 'microphone' };

/** Electron's name for a permission in a widget's terms. An empty list is one that no widget can have. */
function widgetPermissions(permission: string, mediaTypes: (string | undefined)[]): Permission[] {
  if (permission === 'media') return mediaTypes.flatMap((type) => DEVICES[type ?? ''] ?? []);
  if (permission === 'geolocation') return ['geolocation'];
  return permission === 'clipboard-sanitized-write' ? ['clipboardWrite'] : [];
}

/** Denies by default. A widget gets what it declared and its host grants, and a device only once the user agrees. */
export function handlePermissions(window: BrowserWindow, { server, sites }: Backend): void {
  const { session } = window.webContents;
  const agreed = new Set<string>();

  function judge(wanted: Permission[], url: string, isMainFrame: boolean): 'grant' | 'deny' | 'ask' {
    if (wanted.length === 0 || !URL.canParse(url)) return 'deny';
    const { origin, host } = new URL(url);
    const isClipboard = wanted[0] === 'clipboardWrite';
    if (isMainFrame) return origin === server.origin && isClipboard ? 'grant' : 'deny';
    const granted = sites.documentAt(siteOfHost(host, new URL(server.origin).port) ?? '')?.permissions ?? [];
    if (!wanted.every((permission) => granted.includes(permission))) return 'deny';
    return isClipboard || wanted.every((permission) => agreed.has(`${host} ${permission}`)) ? 'grant' : 'ask';
  }

  async function askUser(wanted: Permission[], url: string): Promise<boolean> {
    const message = `Let the widget use your ${wanted.join(' and ')}?`;
    const { response } = await dialog.showMessageBox(window, {
      type: 'question',
      message,
      buttons: ['Deny', 'Allow'],
      cancelId: 0,
      defaultId: 0,
    });
    if (response === 1) wanted.forEach((permission) => agreed.add(`${new URL(url).host} ${permission}`));
    return response === 1;
  }

  session.setPermissionRequestHandler((_contents, permission, answer, details) => {
    const wanted = widgetPermissions(permission, ('mediaTypes' in details && details.mediaTypes) || []);
    const verdict = judge(wanted, details.requestingUrl, details.isMainFrame);
    if (verdict === 'ask') void askUser(wanted, details.requestingUrl).then(answer, () => answer(false));
    else answer(verdict === 'grant');
  });
  session.setPermissionCheckHandler(
    (_contents, permission, requestingOrigin, { isMainFrame, mediaType }) =>
      judge(widgetPermissions(permission, [mediaType]), requestingOrigin, isMainFrame) === 'grant',
  );
}
