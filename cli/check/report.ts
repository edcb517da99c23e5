import type { Finding, RunStage, Severity } from '../../shared/diagnosis';
import type { Dialect } from '../../shared/dialects';
import type { HostId } from '../../shared/hosts/profile';

export interface ToolReport {
  name: string;
  /** Null when the tool has no widget, or would show one only if it were run. */
  dialect: Dialect | null;
  /** Its widget was mounted and painted something. */
  rendered: boolean;
  /** Why it was not run, or its widget not loaded. */
  skipped?: string;
  stages?: RunStage[];
  whatIf?: { condition: string; title: string; holds: boolean; reason: string }[];
  screenshot?: string;
}

export interface ReportedFinding extends Omit<Finding, 'eventId'> {
  /** The start of the message or of the template's line that it rests on. */
  evidence?: string;
}

/** What `check --json` prints. Programs read it, so fields may be added but never changed. */
export interface Report {
  version: 1;
  server: string;
  host: HostId;
  passed: boolean;
  tools: ToolReport[];
  findings: ReportedFinding[];
}

export function isFailing(severity: Severity, failOn: 'error' | 'warning'): boolean {
  return severity === 'error' || severity === failOn;
}
