import { fileURLToPath } from 'node:url';
import { startDesktopApp } from './desktop/lifecycle';

// Not awaited: Electron holds `ready` back until this module has finished evaluating.
void startDesktopApp(fileURLToPath(new URL('..', import.meta.url)));
