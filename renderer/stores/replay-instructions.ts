import type { ReplayInstructions, RecordedConditions } from '../../shared/recording/steps';
import { recordedUserOf } from '../host/recorded-user';
import { backend } from './backend';
import { windowHost } from './window-host';

let lastSet = '';
const format = (conditions: RecordedConditions): string => JSON.stringify({ ...conditions, mode: undefined });

export async function setRecordedConditions(conditions: RecordedConditions): Promise<void> {
  lastSet = format(conditions);
  await backend.applyConditions(conditions);
}

/** Gives widgets the conditions of a recording, and its user's answers. */
export async function follow(direction: ReplayInstructions): Promise<void> {
  const { conditions } = direction;
  windowHost.services.approvals.recordedUser = recordedUserOf(direction);
  if (!conditions) return;
  // What the user has changed since stands, until the recording changes something too.
  if (format(conditions) !== lastSet) await setRecordedConditions(conditions);
  if (windowHost.state.slots.some(({ view, modal }) => view && !modal && view.mode !== conditions.mode))
    windowHost.setMode(conditions.mode);
}

export function stopFollowing(): void {
  windowHost.services.approvals.recordedUser = undefined;
  lastSet = '';
}
