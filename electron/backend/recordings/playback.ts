import { isHostEvent, readHostEvent } from '../../../shared/host-events';
import type { JsonObject } from '../../../shared/json';
import type { Outcome, Run } from '../../../shared/runs';
import { defaultConfig } from '../../../shared/servers';
import type { FileSource } from '../../../shared/stored';
import type { CallContext } from '../sessions/connection';
import { Session } from '../sessions/session';
import type { Workspace } from '../workspace';
import type { RecordedEvent, RecordedServer } from './format';
import { readRecording, type Recording } from './read';
import { RecordedAnswers } from './recorded-answers';
import { allowedToolsOf, stepsOf } from './steps';

/** A recorded server in a live one's place. It has no target, so it can start nothing and reach nothing. */
export class Playback extends Session {
  private readonly answers: RecordedAnswers;
  private readonly heldIds: string[];

  constructor(
    private readonly workspace: Workspace,
    serverId: string,
    server: RecordedServer,
    private readonly recording: Recording & { fileName: string },
  ) {
    super(
      { config: defaultConfig({ transport: 'stdio', command: '', args: [], env: {}, cwd: '' }), secrets: {} },
      { ...workspace.servers.services, serverId },
    );
    const { name, address, transport, protocolVersion, catalogue } = server;
    const { events, runs, fileName } = recording;
    this.state = {
      ...this.state,
      status: 'connected',
      key: `recording ${fileName}`,
      form: { ...this.state.form, address },
      name,
      transport,
      protocolVersion,
      catalogue,
      recording: {
        fileName,
        steps: stepsOf(events, runs).map(({ conditions, ...step }) => ({
          ...step,
          conditions: conditions && {
            ...conditions,
            host: workspace.hosts.orAuto(conditions.host, (notice) =>
              workspace.addNotice(`${fileName}: ${notice}`),
            ),
          },
        })),
        allowedTools: allowedToolsOf(events),
        allowsNetwork: false,
      },
    };
    this.answers = new RecordedAnswers(events, `${serverId}:`);
    for (const event of events) workspace.journal.append(event);
    // Clearing the log must not take what the widgets are shown and answered from.
    this.heldIds = events
      .filter(
        (event) =>
          (event.source === 'server' && event.kind === 'response') || isHostEvent(event, 'edited-response'),
      )
      .map(({ id }) => id);
    this.heldIds.forEach((id) => workspace.journal.pin(id));
  }

  override async connect(): Promise<void> {}

  override async disconnect(): Promise<void> {}

  override async refreshCatalogue(): Promise<void> {}

  override async withTextOnlyConnection(
    _cause: string,
    use: (twin: Session) => Promise<void>,
  ): Promise<void> {
    await use(this);
  }

  override async dispose(): Promise<void> {
    this.heldIds.splice(0).forEach((id) => this.workspace.journal.unpin(id));
  }

  allowNetwork(allowsNetwork: boolean): void {
    this.update({ recording: this.state.recording && { ...this.state.recording, allowsNetwork } });
  }

  /** Gives a step's run the capture and the state that its widget was mounted with. */
  rewind(stepIndex: number): void {
    const { runs } = this.workspace;
    const step = this.state.recording?.steps[stepIndex];
    const run = runs.get(step?.runId);
    const mount = readHostEvent(
      this.recording.events.find(({ id }) => id === step?.viewId),
      'mount',
    );
    this.answers.rewind(step?.viewId);
    if (!run || !mount) return;
    const { templateEventId, resultEventId, widgetState, viewState } = mount;
    const held = (id: string | undefined): string | undefined =>
      this.heldIds.find((heldId) => heldId === `${this.state.id}:${id}`);
    const template = run.template && {
      ...run.template,
      eventId: held(templateEventId) ?? run.template.eventId,
    };
    runs.put({
      ...run,
      template,
      resultEventId: held(resultEventId) ?? run.resultEventId,
      states: undefined,
      widgetState,
      viewState,
    });
  }

  protected override async send(
    method: string,
    params: JsonObject,
    { cause }: CallContext,
  ): Promise<Outcome> {
    const outcome = this.answers.answer(method, params);
    if (outcome.eventId !== undefined) this.note(method, 'Answered from the recording.', cause);
    return outcome;
  }
}

/** Lists a recording's servers and runs, and shows the last run. Throws if the file cannot be used. */
export function openRecording(workspace: Workspace, source: FileSource): void {
  const recording = readRecording(source, workspace.options.cwd);
  const { fileName, servers, isCutShort } = recording;
  if (servers.length === 0) throw new Error(`${fileName}: Nothing was recorded in it.`);
  if (isCutShort) workspace.addNotice(`${fileName} was cut short. It is open up to its last whole line.`);
  for (const server of servers) {
    const serverId = workspace.servers.newId();
    const events = recording.events
      .filter((event) => event.serverId === server.id)
      .map((event) => renamedEvent(event, serverId));
    const runs = recording.runs
      .filter((run) => run.serverId === server.id)
      .map((run) => renamedRun(run, serverId));
    const playback = new Playback(workspace, serverId, server, { ...recording, events, runs });
    const conditions = playback.state.recording?.steps.findLast(
      (step) => step.conditions && step.runId === runs.at(-1)?.id,
    )?.conditions;
    if (conditions) workspace.view.borrowConditions(conditions);
    workspace.servers.list(playback);
    runs.forEach((run) => workspace.runs.add(run));
    workspace.focus({ serverId, runId: runs.at(-1)?.id });
  }
}

/** Ids are unique only within a file, so each gets its new server's as a prefix. */
const renamed = (id: string | undefined, serverId: string): string | undefined => id && `${serverId}:${id}`;

function renamedEvent(event: RecordedEvent, serverId: string): RecordedEvent {
  const { id, cause, runId, mountId } = event;
  return {
    ...event,
    serverId,
    id: `${serverId}:${id}`,
    cause: renamed(cause, serverId),
    runId: renamed(runId, serverId),
    mountId: renamed(mountId, serverId),
  };
}

function renamedRun(run: Run, serverId: string): Run {
  const { id, resultEventId, template, textOnly, edit, utterances } = run;
  return {
    ...run,
    serverId,
    id: `${serverId}:${id}`,
    resultEventId: renamed(resultEventId, serverId),
    template: template && { ...template, eventId: renamed(template.eventId, serverId) },
    textOnly: textOnly && { ...textOnly, resultEventId: renamed(textOnly.resultEventId, serverId) },
    edit: edit && { ...edit, originId: renamed(edit.originId, serverId) },
    utterances: utterances.map((said) => ({
      ...said,
      eventId: `${serverId}:${said.eventId}`,
      mountId: renamed(said.mountId, serverId),
    })),
  };
}
