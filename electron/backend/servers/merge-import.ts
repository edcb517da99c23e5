import type { ServerConfig, Target } from '../../../shared/servers';
import { keyOf } from '../config/server-identity';
import { setupOf, type ServerSetup } from '../config/server-setup';

/** An imported server in a saved one's place. The settings that its host's file does not hold stay as they were. */
export function mergeImport(imported: ServerConfig, { config: old, secrets }: ServerSetup): ServerSetup {
  const isSameServer = keyOf(setupOf(imported).config) === keyOf(old);
  const config = {
    ...old,
    target: isSameServer ? withOldClient(imported.target, old.target) : imported.target,
    inputs: imported.inputs,
    watch: imported.watch ?? old.watch,
    // This is a consent, and the import dialog does not show it, so it is kept only for the same server.
    rerunOnChange: isSameServer ? old.rerunOnChange : undefined,
  };
  return setupOf(config, isSameServer ? secrets : {});
}

/** The OAuth settings that were added in the form, unless the file names another client. */
function withOldClient(target: Target, old: Target): Target {
  if (target.transport !== 'http' || old.transport !== 'http' || !old.oauth) return target;
  if (target.oauth?.clientId !== undefined && target.oauth.clientId !== old.oauth.clientId) return target;
  const given = Object.entries(target.oauth ?? {}).filter(([, value]) => value !== undefined);
  return { ...target, oauth: { ...old.oauth, ...Object.fromEntries(given) } };
}
