import { create } from 'zustand';
import type { HostProfile } from '../../shared/hosts/profile';
import type { Conditions } from '../host/host-services';

export const WIDTH_PRESETS = { phone: 390, tablet: 768, chat: 720 };
export const MIN_WIDTH = 200;

/** A preset, whatever the host profile has, or a dragged number of pixels. */
export type WidthChoice = keyof typeof WIDTH_PRESETS | 'host' | number;

interface ConditionsState extends Pick<Conditions, 'timeZone' | 'touch' | 'safeArea' | 'streamsArguments'> {
  width: WidthChoice;
}

export const useConditions = create<ConditionsState>(() => ({
  width: 'host',
  timeZone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
  touch: false,
  safeArea: { top: 0, right: 0, bottom: 0, left: 0 },
  streamsArguments: false,
}));

/** In pixels; nothing when the widget takes the width of its pane. */
export function fixedWidth(choice: WidthChoice, profile: HostProfile): number | undefined {
  if (choice === 'host') return profile.size.width;
  return typeof choice === 'number' ? choice : WIDTH_PRESETS[choice];
}

export function deviceOf(choice: WidthChoice): Conditions['device'] {
  if (choice === 'phone') return 'mobile';
  return choice === 'tablet' ? 'tablet' : 'desktop';
}
