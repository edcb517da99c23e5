import { asArray, asObject, asString, type JsonObject } from '../../../shared/json';
import { bodyOf, templateItem, type CapturedTemplate } from '../../../shared/widgets/source';
import type { Journal } from '../journal/journal';
import { resultIn } from './captured-answers';

/** A template's read result with its HTML cut to `<`. A widget is mounted from the metadata, and its frame loads the HTML. */
export function outlineTemplate(journal: Journal, eventId: string): JsonObject {
  const items = asArray(resultIn(journal, eventId)?.contents).map(asObject);
  return {
    contents: items.map((item) => (/^\s*</.test(asString(item.text) ?? '') ? { ...item, text: '<' } : item)),
  };
}

/** Empty once its run has been removed. */
export function templateBody(journal: Journal, { eventId, uri }: CapturedTemplate): string {
  const item = templateItem(resultIn(journal, eventId) ?? {}, uri);
  return item ? bodyOf(item, uri) : '';
}
