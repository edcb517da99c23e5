import type { ReactNode } from 'react';
import { DISPLAY_MODES } from '../../../shared/hosts/profile';
import { WIDTH_PRESETS } from '../../../shared/window-state';
import { Select } from '../../kit/select';
import { useConditions } from '../../stores/conditions';
import { useHostState, useWidgetHost } from '../host-context';

export const MODE_NAMES = { inline: 'Inline', fullscreen: 'Fullscreen', pip: 'Picture in picture' };

export function WidthChooser(): ReactNode {
  const width = useConditions((state) => state.width);
  const { size } = useHostState((state) => state.profile);
  const options = [
    { value: 'host' as const, title: size.width ? `Host’s width, ${size.width} px` : 'Fit the pane' },
    { value: 'phone' as const, title: `Phone, ${WIDTH_PRESETS.phone} px` },
    { value: 'tablet' as const, title: `Tablet, ${WIDTH_PRESETS.tablet} px` },
    { value: 'chat' as const, title: `Chat column, ${WIDTH_PRESETS.chat} px` },
    ...(typeof width === 'number' ? [{ value: 'dragged' as const, title: `Custom, ${width} px` }] : []),
  ];
  return (
    <Select
      label="Width"
      value={typeof width === 'number' ? 'dragged' : width}
      options={options}
      onChange={(choice) => useConditions.setState({ width: choice === 'dragged' ? width : choice })}
    />
  );
}

export function ModeChooser(): ReactNode {
  const widgetHost = useWidgetHost();
  const view = useHostState(({ slots }) => slots.find((slot) => slot.view)?.view);
  const options = DISPLAY_MODES.map((mode) => ({
    value: mode,
    title: !view || view.allowedModes.includes(mode) ? MODE_NAMES[mode] : `${MODE_NAMES[mode]} (not offered)`,
    isDisabled: !view?.allowedModes.includes(mode),
  }));
  return (
    <Select
      label="Display mode"
      value={view?.mode ?? 'inline'}
      options={options}
      disabledReason={view ? undefined : 'No widget is shown.'}
      onChange={(mode) => widgetHost.setMode(mode)}
    />
  );
}
