import { create } from 'zustand';
import type { Edit } from '../../shared/runs';
import type { FixtureSummary } from '../../shared/stored';
import { draftOfValue, setDraft } from './arguments';
import { backend } from './backend';
import { showRun } from './runs';

/** Results and templates being edited, by subject. They outlast a change of tab, a reload and a rerun. */
export const useEdits = create<Record<string, string | undefined>>(() => ({}));

export function setEdit(subject: string, text: string | undefined): void {
  useEdits.setState({ [subject]: text });
}

export async function showEdit(edit: Edit): Promise<void> {
  showRun((await backend.showEdit(edit)).id);
}

/** Puts its arguments in the form, and shows its result if it has one. No tool is called. */
export async function openFixture(
  serverId: string,
  { tool, name, arguments: args, hasResult }: FixtureSummary,
): Promise<void> {
  setDraft(serverId, tool, draftOfValue(args));
  if (hasResult) showRun((await backend.showFixture(serverId, tool, name)).id);
}
