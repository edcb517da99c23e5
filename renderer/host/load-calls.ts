import type { JsonObject } from '../../shared/json';
import { isReadOnly } from '../../shared/widgets/visibility';
import type { Tool } from '../../shared/servers';

/** Which of a widget's calls on load have been made before, and must not reach the server again. */
export type RepeatedCalls = 'none' | 'changing' | 'all';

/** A call that is `possible` is a repeat only if the run has an answer to it. Otherwise it is polling. */
type Repeat = 'certain' | 'possible' | undefined;

/** Tells which of a widget's calls it only repeats because it has been loaded again. */
export class LoadCalls {
  private readonly calledTools = new Set<string>();
  private readonly madeCalls = new Set<string>();
  private isLoading = true;
  /** The user has acted in the widget. */
  isUsed = false;

  constructor(
    private repeated: RepeatedCalls,
    /** The user may have acted in the widget in a way that no probe can see. */
    private readonly mayBeInUse: () => boolean,
  ) {}

  /** A tool's first call counts however late it comes. Once the widget is idle, the same call again is polling. */
  classify(toolName: string, args: JsonObject | undefined, tool: Tool | undefined): Repeat {
    if (this.repeated === 'none') return undefined;
    const call = JSON.stringify([toolName, args]);
    const isNewTool = !this.calledTools.has(toolName);
    const isNewCall = !this.madeCalls.has(call);
    this.calledTools.add(toolName);
    this.madeCalls.add(call);
    if (this.mayBeInUse() || (this.repeated === 'changing' && isReadOnly(tool))) return undefined;
    if (isNewTool || this.isLoading) return 'certain';
    return isNewCall ? 'possible' : undefined;
  }

  noteSettled(): void {
    this.isLoading = false;
  }

  /** From here on, what the widget calls is the user's doing. */
  noteUse(): void {
    this.repeated = 'none';
    this.isUsed = true;
  }

  /** The widget has reloaded itself, as under a dev server. */
  noteReload(): void {
    this.repeated = 'changing';
    this.calledTools.clear();
    this.madeCalls.clear();
  }
}
