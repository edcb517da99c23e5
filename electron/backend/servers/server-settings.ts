import type { Consents, ServerForm } from '../../../shared/servers';
import type { FileSource, ImportPreview } from '../../../shared/stored';
import { configOfForm, formOfConfig } from '../launch/server-form';
import type { Session } from '../sessions/session';
import { readHostConfig } from './host-config-files';
import { consentsOf, setupOf, type SavedServers } from './saved-servers';
import type { ServerList } from './server-list';
import type { Storage } from '../storage/storage';
import type { RecentServers } from './recent-servers';

/** Changes to servers' settings, which keep an open server and its saved entry in step. None of them connects. */
export class ServerSettings {
  constructor(
    private readonly open: ServerList,
    private readonly saved: SavedServers,
    private readonly cwd: string,
    readonly services: { storage: Storage; recent: RecentServers; notify(notice: string): void },
  ) {}

  /** Lists a server, or changes the one given. With a name it is saved too. */
  async submit(form: ServerForm, edited?: Session): Promise<Session> {
    const setup = setupOf(configOfForm(form, this.cwd), edited?.access.setup.secrets);
    const { name } = setup.config;
    if (name !== undefined) await this.saved.save(name, setup, edited?.state.savedAs);
    const session = edited ?? this.open.add(setup);
    this.open.reconfigure(session, setup);
    session.update({ savedAs: name });
    if (name !== undefined) this.saved.amend(name, consentsOf(session.state));
    return session;
  }

  /** `watch` is for this launch only. */
  async listSaved(name: string, watch?: string[]): Promise<Session> {
    const { config, secrets, consents } = await this.saved.load(name);
    const setup = { config: { ...config, watch: watch ?? config.watch }, secrets };
    const session = this.open.savedAs(name) ?? this.open.add(setup);
    this.open.reconfigure(session, setup);
    session.update({ savedAs: name, ...consents });
    return session;
  }

  async editSaved(name: string, form: ServerForm): Promise<void> {
    const setup = setupOf(configOfForm(form, this.cwd), (await this.saved.load(name)).secrets);
    if (setup.config.name === undefined) throw new Error('A saved server needs a name.');
    const session = this.open.savedAs(name);
    if (session) await this.submit(form, session);
    else await this.saved.save(setup.config.name, setup, name);
  }

  forgetSaved(name: string): void {
    this.saved.forget(name);
    this.open.savedAs(name)?.update({ savedAs: undefined });
  }

  setConsent(session: Session, kind: keyof Consents, toolName: string, isGiven: boolean): void {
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
    const { servers, problems } = readHostConfig(source, this.cwd);
    return {
      problems,
      servers: servers.map((server) => ({
        name: server.name,
        address: formOfConfig(setupOf(server).config).address,
        isSaved: this.saved.has(server.name),
      })),
    };
  }

  /** One that is saved under the same name is replaced, but keeps the settings that a host's file cannot hold. */
  async import(source: FileSource, names: string[]): Promise<void> {
    for (const server of readHostConfig(source, this.cwd).servers.filter(({ name }) =>
      names.includes(name),
    )) {
      const old = this.saved.all().find(({ name }) => name === server.name);
      await this.saved.save(
        server.name,
        setupOf({ ...server, ...old, target: server.target, inputs: server.inputs }),
        old?.name,
      );
    }
  }
}
