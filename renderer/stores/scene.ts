import type { Direction, Scene } from '../../shared/recording/steps';
import { standInFor } from '../host/stand-in';
import { backend } from './backend';
import { hostServices, stage, useStage } from './stage';

let lastSet = '';
const spell = (scene: Scene): string => JSON.stringify({ ...scene, mode: undefined });

export async function setScene(scene: Scene): Promise<void> {
  lastSet = spell(scene);
  await backend.applyScene(scene);
}

/** Gives widgets the conditions of a recording, and its user's answers. */
export async function follow(direction: Direction): Promise<void> {
  const { scene } = direction;
  hostServices.approvals.standIn = standInFor(direction);
  if (!scene) return;
  // What the user has changed since stands, until the recording changes something too.
  if (spell(scene) !== lastSet) await setScene(scene);
  if (useStage.getState().slots.some(({ view, modal }) => view && !modal && view.mode !== scene.mode))
    stage.setMode(scene.mode);
}

export function stopFollowing(): void {
  hostServices.approvals.standIn = undefined;
  lastSet = '';
}
