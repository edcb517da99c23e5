export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Finding {
  rule: string;
  severity: Severity;
  tool?: string;
  /** The widget's resource. */
  uri?: string;
  message: string;
  fix: string;
  /** Metadata or code, ready to copy. */
  snippet?: string;
  /** The evidence: a journal event, a line of the template, or both. */
  eventId?: string;
  line?: number;
  /** The code at the place in that line, which is marked with ▶. */
  code?: string;
  /** How often it was seen. */
  count: number;
}

export type StageName = 'linked' | 'template' | 'loaded' | 'handshake' | 'input' | 'result' | 'painted';

export interface RunStage {
  name: StageName;
  state: 'passed' | 'failed' | 'pending' | 'unreached';
  /** On the first that failed. */
  reason?: string;
}

export interface Diagnosis {
  findings: Finding[];
  stages: RunStage[];
  /** Nothing more is expected of the run, so what has not happened counts. */
  isSettled: boolean;
  isPainted: boolean;
}
