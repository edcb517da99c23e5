import type { Consents, ServerConfig, ServerForm } from '../../../shared/servers';
import type { FileSource, ImportPreview } from '../../../shared/stored';
import { excerpt } from '../../../shared/text';
import { configOfForm, formOfConfig } from '../config/server-form';
import { keyOf } from '../config/server-identity';
import { setupOf, type ServerSetup } from '../config/server-setup';
import type { GrantStore } from '../oauth/grant-store';
import type { LiveSession } from '../sessions/live-session';
import type { Storage } from '../storage/storage';
import { ForgottenServers } from './forgotten-servers';
import { readHostConfig } from './host-config-files';
import { mergeImport } from './merge-import';
import { moveFixtures } from './move-fixtures';
import { recentOf, type RecentServers } from './recent-servers';
import { consentsOf, type SavedServers } from './saved-servers';
import type { ServerList } from './server-list';

/** Changes to servers' settings, which keep an open server and its saved entry in step. None of them connects. */
export class ServerSettings {
  readonly forgotten: ForgottenServers;

  constructor(
    private readonly open: ServerList,
    private readonly saved: SavedServers,
    private readonly cwd: string,
    private readonly services: { storage: Storage; recent: RecentServers; notify(notice: string): void },
  ) {
    this.forgotten = new ForgottenServers(open, saved, services.storage.secrets, services.notify);
  }

  /** Lists a server, or changes the one given. With a name it is saved too. */
  async submit(form: ServerForm, edited?: LiveSession): Promise<LiveSession> {
    const setup = this.setupOfForm(form, edited?.access.setup);
    if (edited) {
      await this.changeOpen(edited, setup);
      return edited;
    }
    const { name } = setup.config;
    if (name !== undefined) await this.saved.save(name, setup);
    const session = this.open.add(setup);
    session.update({ savedAs: name });
    if (name !== undefined) this.saved.setConsents(name, consentsOf(session.state));
    return session;
  }

  /** `watch` is for this launch only. */
  async listSaved(name: string, watch?: string[]): Promise<LiveSession> {
    const { config, secrets, consents } = await this.saved.load(name);
    const setup = { config: { ...config, watch: watch ?? config.watch }, secrets };
    const session = this.open.savedAs(name) ?? this.open.add(setup);
    this.open.reconfigure(session, setup);
    session.update({ savedAs: name, ...consents });
    return session;
  }

  async editSaved(name: string, form: ServerForm): Promise<void> {
    const setup = this.setupOfForm(form, await this.saved.load(name));
    if (setup.config.name === undefined) throw new Error('A saved server needs a name.');
    await this.changeSaved(name, setup);
  }

  setConsent(session: LiveSession, kind: keyof Consents, toolName: string, isGiven: boolean): void {
    const change = (names: string[]): string[] => [
      ...names.filter((name) => name !== toolName),
      ...(isGiven ? [toolName] : []),
    ];
    session.update({ [kind]: change(session.state[kind]) });
    if (session.state.savedAs !== undefined) this.saved.changeConsents(session.state.savedAs, kind, change);
  }

  revokeSavedConsent(name: string, kind: keyof Consents, toolName: string): void {
    const session = this.open.savedAs(name);
    if (session) this.setConsent(session, kind, toolName, false);
    else this.saved.changeConsents(name, kind, (names) => names.filter((other) => other !== toolName));
  }

  previewImport(source: FileSource): ImportPreview {
    const { servers, disabled, problems } = readHostConfig(source, this.cwd);
    return {
      problems,
      servers: servers.map((server) => ({
        name: server.name,
        address: formOfConfig(setupOf(server).config).address,
        isSaved: this.saved.has(server.name),
        isDisabled: disabled.includes(server.name),
      })),
    };
  }

  /** One that is saved under the same name is replaced. If it is open it takes the new settings, and is not started. */
  async import(source: FileSource, names: string[]): Promise<void> {
    this.services.storage.servers.refresh();
    const chosen = readHostConfig(source, this.cwd).servers.filter(({ name }) => names.includes(name));
    for (const server of chosen) {
      const { name } = server;
      if (this.saved.has(name)) {
        const wasConnected = this.open.savedAs(name)?.state.status === 'connected';
        await this.changeSaved(name, mergeImport(server, await this.saved.load(name)));
        if (wasConnected && this.open.savedAs(name)?.state.status === 'disconnected')
          this.services.notify(
            `The import changed ${name}, so it was disconnected. Connect to use the new settings.`,
          );
        continue;
      }
      const setup = setupOf(server);
      // It may be open from the same file, through --config.
      const session = this.open
        .live()
        .find(({ state }) => state.form.name === name && state.key === keyOf(setup.config));
      await (session ? this.changeOpen(session, setup) : this.saved.save(name, setup));
    }
  }

  private setupOfForm(form: ServerForm, previous: ServerSetup | undefined): ServerSetup {
    return setupOf(configOfForm(form, this.cwd, previous?.config), previous?.secrets);
  }

  private async changeSaved(name: string, setup: ServerSetup): Promise<void> {
    const session = this.open.savedAs(name);
    if (session) return this.changeOpen(session, setup);
    const { config, consents } = await this.saved.load(name);
    await this.saved.save(setup.config.name ?? name, setup, name);
    this.carryOver(config, setup.config, consents);
  }

  private async changeOpen(session: LiveSession, setup: ServerSetup): Promise<void> {
    const { access, state } = session;
    const { name } = setup.config;
    if (name !== undefined) await this.saved.save(name, setup, state.savedAs);
    this.open.reconfigure(session, setup);
    session.update({ savedAs: name });
    if (name !== undefined && state.savedAs === undefined)
      this.saved.setConsents(name, consentsOf(session.state));
    if (name !== undefined && state.form.name === '') {
      this.grants.rename({ target: access.knownTarget }, name);
      // Otherwise its secrets would outlive Forget.
      this.services.recent.remove(recentOf(state));
    }
    this.carryOver(access.setup.config, setup.config, state);
  }

  /** Moves fixtures and the sign-in to an edited server. Consents are reset if its address changed, and the user is told. */
  private carryOver(
    before: ServerConfig,
    after: ServerConfig,
    { alwaysAllowed, rerunTools }: Consents,
  ): void {
    const { storage, recent, notify } = this.services;
    if (before.name !== undefined && after.name !== undefined && !this.saved.has(before.name))
      this.grants.rename(before, after.name);
    const [from, to] = [keyOf(before), keyOf(after)];
    if (from === to) return;
    const keys = [...this.saved.all().map(keyOf), ...this.open.all().map(({ state }) => state.key)];
    moveFixtures(storage, { from, to, isCopy: keys.includes(from) || recent.hasKey(from) });

    const turnedOff = [
      ...alwaysAllowed.map((tool) => `“Always allow” for ${tool}`),
      ...rerunTools.map((tool) => `“Rerun on change” for ${tool}`),
      ...(before.rerunOnChange && !after.rerunOnChange ? ['“Rerun on change” for every tool'] : []),
    ];
    if (turnedOff.length > 0)
      notify(
        `${after.name ?? 'The server'} has a new URL, command or folder, so these were turned off: ${excerpt(turnedOff.join(', '), 300)}.`,
      );
  }

  private get grants(): GrantStore {
    return this.open.services.authorizers.grants;
  }
}
