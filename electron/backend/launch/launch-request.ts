import { z } from 'zod';
import { CONSENT_MODES } from '../../../shared/backend-api';
import { HOST_IDS } from '../../../shared/hosts/profile';

const Strings = z.record(z.string(), z.string());

/** What a command line asks for. It crosses between processes, so it has a schema. */
export const LaunchRequest = z.object({
  target: z
    .discriminatedUnion('transport', [
      z.object({ transport: z.literal('http'), url: z.string(), headers: Strings }),
      z.object({
        transport: z.literal('stdio'),
        command: z.string(),
        args: z.array(z.string()),
        env: Strings,
        cwd: z.string(),
      }),
    ])
    .optional(),
  demo: z.boolean(),
  tool: z.string().optional(),
  args: z.record(z.string(), z.unknown()).optional(),
  consent: z.enum(CONSENT_MODES).optional(),
  host: z.enum(HOST_IDS).optional(),
  dataDir: z.string(),
  cwd: z.string(),
});
export type LaunchRequest = z.infer<typeof LaunchRequest>;

/** Carries a request from the launcher to Electron, whose own command line is shared with Chromium. */
export const LAUNCH_VARIABLE = 'WIDGETSCOPE_LAUNCH';
