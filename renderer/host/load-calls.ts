import { isReadOnly } from '../../shared/widgets/visibility';
import type { Tool } from '../../shared/servers';

/** Which of a widget's calls on load have been made before, and must not reach the server again. */
export type RepeatedCalls = 'none' | 'changing' | 'all';

/** Tells which of a widget's calls it only repeats because it has been loaded again. */
export class LoadCalls {
  private readonly calledTools = new Set<string>();
  private isLoading = true;
  /** The user has acted in the widget. */
  isUsed = false;

  constructor(
    private repeated: RepeatedCalls,
    /** The user may have acted in the widget in a way that no probe can see. */
    private readonly mayBeInUse: () => boolean,
  ) {}

  /** A tool's first call counts however late it comes. Its later ones, once the widget is idle, are polling. */
  isRepeat(toolName: string, tool: Tool | undefined): boolean {
    const isFirst = !this.calledTools.has(toolName);
    this.calledTools.add(toolName);
    if (this.repeated === 'none' || this.mayBeInUse() || !(isFirst || this.isLoading)) return false;
    return this.repeated === 'all' || !isReadOnly(tool);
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
  }
}
