import { choicesOf, type Direction, type Scene } from '../../shared/recording/steps';
import { standInFor } from '../host/stand-in';
import { backend } from './backend';
import { useConditions, WIDTH_PRESETS, type WidthChoice } from './conditions';
import { hostServices, stage, useStage } from './stage';

let lastSet = '';

const spell = (scene: Scene): string => JSON.stringify({ ...scene, mode: undefined });

function widthOf({ device, width }: Scene): WidthChoice {
  if (device === 'desktop') return width === WIDTH_PRESETS.chat ? 'chat' : width;
  return device === 'mobile' ? 'phone' : 'tablet';
}

/** The part of a scene that the page keeps. */
export function setDevice(scene: Scene): void {
  const { timeZone, touch, safeArea, streamsArguments, mode, device } = scene;
  lastSet = spell(scene);
  // In other modes the width was the pane's.
  const width = mode === 'inline' || device !== 'desktop' ? widthOf(scene) : useConditions.getState().width;
  useConditions.setState({ timeZone, touch, safeArea, streamsArguments, width });
}

/** Gives widgets the conditions of a recording, and its user's answers. */
export async function follow(direction: Direction): Promise<void> {
  const { scene } = direction;
  hostServices.approvals.standIn = standInFor(direction);
  if (!scene) return;
  // What the user has changed since stands, until the recording changes something too.
  if (spell(scene) !== lastSet) {
    setDevice(scene);
    await backend.choose(choicesOf(scene));
  }
  if (useStage.getState().slots.some(({ view, modal }) => view && !modal && view.mode !== scene.mode))
    stage.setMode(scene.mode);
}
