import { z } from 'zod';
import { DIALECTS } from '../dialects';
import { DISPLAY_MODES, DOMAIN_LISTS, FEATURE_NAMES, PERMISSION_FEATURES, type HostProfile } from './profile';

const keysOf = <Key extends string>(table: Record<Key, string>): Key[] => Object.keys(table) as Key[];
const Texts = z.array(z.string());
const Pixels = z.number().positive().optional();

/** Strict, so that a misspelt key is an error and not a silent default. */
export const HostProfileSchema: z.ZodType<HostProfile> = z.strictObject({
  id: z
    .string()
    .regex(/^[a-z][a-z\d-]*$/, 'expected lower-case letters, digits and hyphens, starting with a letter'),
  name: z.string().min(1),
  hostInfoName: z.string().optional(),
  summary: z.string(),
  isApproximation: z.boolean(),
  date: z.string(),
  sources: Texts,
  dialects: z.array(z.enum(DIALECTS)).min(1),
  isLenient: z.boolean(),
  needsHandshake: z.boolean(),
  lacks: z.array(z.enum(keysOf(FEATURE_NAMES))),
  announcesOnly: Texts.optional(),
  refusesWith: z.enum(['error', 'isError']),
  openAi: z
    .strictObject({
      isAlwaysInjected: z.boolean(),
      lacks: Texts,
      checksWidgetAccessible: z.boolean(),
      showsStatusLines: z.boolean(),
      sendsRequestMeta: z.boolean(),
    })
    .optional(),
  size: z.strictObject({ width: Pixels, maxWidth: Pixels, height: Pixels, maxHeight: Pixels }),
  modes: z.array(z.enum(DISPLAY_MODES)).min(1),
  // These go into a header, where a space, a comma or a semicolon would start another source or directive.
  cspAdditions: z.record(
    z.string().regex(/^[a-z-]+$/),
    z.array(z.string().regex(/^(?:(?![,;])[!-~])+$/, 'expected one CSP source')),
  ),
  ignoredDomains: z.array(z.enum(DOMAIN_LISTS)),
  permissions: z.array(z.enum(keysOf(PERMISSION_FEATURES))),
  isOpaque: z.boolean().optional(),
  omitsStyles: z.boolean().optional(),
  // Other flags, such as allow-top-navigation, would let a widget act on Widgetscope's own page.
  sandbox: z.array(
    z.enum([
      'allow-forms',
      'allow-downloads',
      'allow-pointer-lock',
      'allow-popups',
      'allow-popups-to-escape-sandbox',
    ]),
  ),
  model: z.strictObject({
    structuredContent: z.boolean(),
    widgetState: z.boolean(),
    appOnlyTools: z.boolean(),
  }),
});
