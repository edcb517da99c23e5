import { templateUri } from '../../../shared/dialects';
import type { RunTemplate } from '../../../shared/runs';
import type { Tool } from '../../../shared/servers';
import type { CallContext, Session } from '../sessions/session';

/** The template that a tool names, not yet read. */
export function linkOf({ state }: Session, tool: Tool): RunTemplate | undefined {
  const uri = templateUri(tool);
  return uri === undefined
    ? undefined
    : { uri, listing: state.catalogue.resources.find((resource) => resource.uri === uri) };
}

/** Called for every run, so that an edited widget is never out of date. */
export async function readTemplate(
  session: Session,
  link: RunTemplate,
  context: CallContext,
): Promise<RunTemplate> {
  const outcome = await session.request('resources/read', { uri: link.uri }, context);
  return { ...link, ...(outcome.ok ? { eventId: outcome.eventId } : { failure: outcome.failure }) };
}

export function isBeingRead(template: RunTemplate | undefined): boolean {
  return template !== undefined && !template.eventId && !template.failure;
}
