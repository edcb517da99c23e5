import type { Gesture } from '../../../shared/recording/gesture';
import { PROBE_CONTROLS_KEY, type ProbeControls } from '../../../shared/recording/probe-controls';
import { PROBE_KEY } from '../frame-protocol';
import type { Reporter } from '../probe-report';
import { textPieces } from './dom';
import { findUsable, isGuess } from './element-names';
import type { Announce } from './gestures';
import { imitate } from './imitate';
import type { TextWatch } from './text-changes';

/** Lets the window repeat a recorded gesture, and `widgetscope test` find its element. */
export function allowRemoteControl(report: Reporter, announce: Announce, text: TextWatch): void {
  const proxy = parent;
  addEventListener(
    'message',
    (event: MessageEvent<Record<string, Gesture | undefined> | null>) => {
      if (event.source !== proxy) return;
      const gesture = event.data?.[PROBE_KEY];
      if (!gesture) return text.expectChange();
      event.stopImmediatePropagation();
      void imitate(gesture, announce).then((obstacle) => report({ type: 'imitated', obstacle }));
    },
    true,
  );
  const later = setTimeout.bind(window);
  const driver: ProbeControls = {
    aim,
    isGuess,
    placeOfOption,
    readText: () => {
      text.look();
      return textPieces(document.body);
    },
    mark: () => void later(() => report({ type: 'mark' })),
  };
  Object.defineProperty(window, Symbol.for(PROBE_CONTROLS_KEY), { value: driver });
}

function aim(gesture: Gesture): Element | string {
  const element = findUsable(gesture);
  if (typeof element === 'string') return element;
  // A key that was pressed with no control in focus needs the frame to have it.
  if (gesture.action === 'key') focus();
  if (!(element instanceof HTMLInputElement) || !gesture.action.endsWith('check')) return element;

  // A styled checkbox is often hidden behind its label.
  element.scrollIntoView({ block: 'nearest' });
  const { left, top, width, height } = element.getBoundingClientRect();
  const topmost = (element.getRootNode() as Document | ShadowRoot).elementFromPoint(
    left + width / 2,
    top + height / 2,
  );
  return topmost === element ? element : (element.labels?.[0] ?? element);
}

function placeOfOption(select: unknown, { options: [wanted] = [] }: Gesture): number | undefined {
  if (!(select instanceof HTMLSelectElement) || select.multiple || select.size > 1) return undefined;
  const options = [...select.options].filter((option) => !option.matches(':disabled,[hidden]'));
  const places = [
    options.findIndex(({ label }) => label === wanted?.label),
    options.findIndex(({ value }) => value === wanted?.value),
  ];
  return places.find((place) => place !== -1);
}
