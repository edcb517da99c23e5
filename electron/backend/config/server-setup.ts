import type { ServerConfig } from '../../../shared/servers';
import { conceal, type Secrets } from '../secrets/conceal';

/** A configuration with placeholders for its secrets, and those secrets. */
export interface ServerSetup {
  config: ServerConfig;
  secrets: Secrets;
}

export function setupOf(config: ServerConfig, known: Secrets = {}): ServerSetup {
  const { target, secrets } = conceal(config.target, known);
  return { config: { ...config, target }, secrets };
}
