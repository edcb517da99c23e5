import { embeddedWidgetResources } from '../../shared/dialects';
import { Emitter } from '../../shared/emitter';
import { asObject, tryParseJson, type JsonObject } from '../../shared/json';
import type { Run } from '../../shared/runs';
import { errorMessage } from '../../shared/text';
import { sourceFromResource, sourceFromTemplate, type WidgetSource } from '../../shared/widget-source';
import type { CallEnding } from './dialects/dialect-host';
import { FramePool } from './frame-pool';
import type { Conditions, HostServices } from './host-services';
import { WidgetMount, type MountView } from './widget-mount';

export interface StageView {
  runId?: string;
  result?: JsonObject;
  widget?: MountView;
  /** Why the widget that the run names cannot be shown. */
  problem?: string;
  /** The run has been read to its end and names no widget. */
  hasNoWidget?: boolean;
}

/** One run on the stage. A new showing replaces it whole, so that a late read cannot touch its successor. */
interface Showing {
  run: Run;
  /** The run is shown as it happens, so its mount belongs to its chain. */
  isLive: boolean;
  isReportOnly: boolean;
  requested: Set<string>;
  result?: JsonObject;
  template?: JsonObject;
  mount?: WidgetMount;
  problem?: string;
  hasNoWidget?: boolean;
}

/** Shows one run at a time: reads what it captured from the journal and mounts its widget when it can. */
export class Stage {
  readonly onChange = new Emitter<StageView>();
  private readonly frames = new FramePool();
  private showing?: Showing;
  private slot?: HTMLElement;

  constructor(
    private readonly services: HostServices,
    private conditions: Conditions,
  ) {}

  /** Gives the stage the element that frames go into. */
  attach(slot: HTMLElement): void {
    this.slot = slot;
    this.frames.warm();
    this.advance();
  }

  /** To be called with each new state of the run. */
  show(run: Run | undefined, isLive: boolean): void {
    if (run && this.showing?.run.id === run.id) this.showing.run = run;
    else this.replace(run && { run, isLive, isReportOnly: false, requested: new Set() });
    this.advance();
  }

  /** Mounts the widget again from what was captured. The tool is not called. */
  remount(isReportOnly: boolean): void {
    if (!this.showing) return;
    this.replace({ run: this.showing.run, isLive: false, isReportOnly, requested: new Set() });
    this.advance();
  }

  setConditions(change: Partial<Conditions>): void {
    this.conditions = { ...this.conditions, ...change };
    this.showing?.mount?.setConditions(this.conditions);
  }

  private replace(next: Showing | undefined): void {
    const mount = this.showing?.mount;
    this.showing = next;
    if (!mount) return;
    this.frames.withdraw(mount.frame);
    void mount.dispose();
  }

  private advance(): void {
    const { showing } = this;
    if (showing) {
      this.read(showing, 'result', showing.run.resultEventId);
      this.read(showing, 'template', showing.run.template?.eventId);
      const ending = endingOf(showing);
      if (!showing.mount) this.tryMount(showing, ending);
      else if (ending) showing.mount.endCall(ending);
    }
    this.publish();
  }

  private read(showing: Showing, part: 'result' | 'template', eventId: string | undefined): void {
    if (eventId === undefined || showing.requested.has(eventId)) return;
    showing.requested.add(eventId);
    void this.services.backend.readPayload(eventId).then((payload) => {
      showing[part] = asObject(asObject(tryParseJson(payload ?? '')).result);
      if (showing === this.showing) this.advance();
    });
  }

  private tryMount(showing: Showing, ending: CallEnding | undefined): void {
    const source = chooseSource(showing);
    // Many Apps SDK widgets read their data once, at load.
    if (!source || !this.slot || (source.needsOpenAi && !showing.result)) return;
    const { run, isReportOnly, isLive } = showing;
    const options = {
      run,
      source,
      ending,
      isReportOnly,
      conditions: this.conditions,
      cause: isLive ? run.id : undefined,
    };
    showing.mount = new WidgetMount(this.frames.take(this.slot), this.services, options, () => {
      // Not sooner: starting another process would slow this widget's own load.
      if (showing.mount?.view.isLoaded) this.frames.warm();
      this.publish();
    });
  }

  private publish(): void {
    const { run, result, mount, problem, hasNoWidget } = this.showing ?? {};
    this.onChange.emit({ runId: run?.id, result, widget: mount?.view, problem, hasNoWidget });
  }
}

function endingOf({ run, result }: Showing): CallEnding | undefined {
  if (result) return { result };
  return run.failure && { cancelled: run.failure.message };
}

/** The template if the tool names one; else, or if that fails, the widget embedded in the result. */
function chooseSource(showing: Showing): WidgetSource | undefined {
  const { run, template, result } = showing;
  const attempt = (make: () => WidgetSource): WidgetSource | undefined => {
    try {
      return make();
    } catch (error) {
      showing.problem ??= errorMessage(error);
      return undefined;
    }
  };
  if (run.template) {
    const { uri, failure } = run.template;
    if (failure && run.status !== 'cancelled')
      showing.problem = `The template ${uri} could not be read. ${failure.message}`;
    if (!failure && !template) return undefined;
    const link = run.template;
    const source = template && attempt(() => sourceFromTemplate(run.tool, link, template));
    if (source) return source;
  }
  const [embedded] = result ? embeddedWidgetResources(result) : [];
  showing.hasNoWidget = result !== undefined && !embedded && !run.template;
  return embedded && attempt(() => sourceFromResource(embedded));
}
