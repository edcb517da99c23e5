import type { ReactNode } from 'react';
import { MIN_WIDTH, useConditions } from '../../stores/conditions';

const KEY_STEPS: Partial<Record<string, number>> = { ArrowLeft: -10, ArrowRight: 10 };

function setWidth(pixels: number): void {
  useConditions.setState({ width: Math.max(Math.round(pixels), MIN_WIDTH) });
}

/** The widget's right edge, to drag or to move with the arrow keys. */
export function WidthHandle(): ReactNode {
  const boxOf = (handle: HTMLElement): DOMRect => (handle.parentElement ?? handle).getBoundingClientRect();
  return (
    <button
      type="button"
      className="width-handle"
      aria-label="Drag to set the width"
      title="Drag to set the width"
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        if (currentTarget.hasPointerCapture(pointerId))
          setWidth(clientX - currentTarget.offsetWidth / 2 - boxOf(currentTarget).left);
      }}
      onKeyDown={({ key, currentTarget }) => {
        const step = KEY_STEPS[key];
        if (step) setWidth(boxOf(currentTarget).width + step);
      }}
    />
  );
}
