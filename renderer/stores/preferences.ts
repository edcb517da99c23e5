import { create } from 'zustand';
import type { Example, Preferences } from '../../shared/backend-api';

interface PreferencesState extends Preferences {
  systemIsDark: boolean;
  examples: Example[];
  defaultCwd: string;
  notices: string[];
}

const darkQuery = matchMedia('(prefers-color-scheme: dark)');

export const usePreferences = create<PreferencesState>(() => ({
  consent: 'ask',
  theme: 'system',
  recentServers: [],
  systemIsDark: darkQuery.matches,
  examples: [],
  defaultCwd: '',
  notices: [],
}));

/** The one theme of the page, the editor and the widget. */
export function themeOf({ theme, systemIsDark }: PreferencesState): 'light' | 'dark' {
  if (theme !== 'system') return theme;
  return systemIsDark ? 'dark' : 'light';
}

darkQuery.addEventListener('change', ({ matches }) => usePreferences.setState({ systemIsDark: matches }));
// Frames inherit the colour scheme, which drives `prefers-color-scheme` inside them.
usePreferences.subscribe((state) => (document.documentElement.style.colorScheme = themeOf(state)));
