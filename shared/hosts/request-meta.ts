import type { JsonObject } from '../json';
import { PRODUCT } from '../product';
import type { HostProfile } from './profile';

/** The `_meta` that this host sends with a tool call. The ids are placeholders, and no location is sent. */
export function requestMeta(profile: HostProfile, locale: string): JsonObject {
  if (!profile.openAi?.sendsRequestMeta) return {};
  return {
    'openai/locale': locale,
    'openai/userAgent': `${PRODUCT.name}/${PRODUCT.version}`,
    'openai/subject': 'widgetscope-user',
    'openai/session': 'widgetscope-session',
  };
}
