import type { EventDraft, Level } from '../../shared/events';
import { excerpt } from '../../shared/text';
import type { ProbeReport } from '../sandbox/probe-report';
import type { WidgetWire } from './widget-wire';

export interface Violation {
  directive: string;
  blocked: string;
}

export interface ProbeListener {
  measured(height: number, followsViewport: boolean): void;
  violated(violation: Violation): void;
  failed(message: string): void;
}

const CONSOLE_LEVELS: Partial<Record<string, Level>> = { warn: 'warning', error: 'error' };

/** Libraries, the official SDK's among them, compile an empty function to learn whether they may. */
const EVAL_TEST = /^(?:\(function anonymous)?\(\s*\) \{\s*\}\)?$/;

const SDK_ECHO = /^(?:Sending|Parsed) message \{/;

/** Turns the probe's reports into journal events. */
export class ProbeReader {
  constructor(
    private readonly wire: WidgetWire,
    private readonly isReportOnly: boolean,
    private readonly listener: ProbeListener,
  ) {}

  read(report: ProbeReport): void {
    switch (report.type) {
      case 'console': {
        const { level, text } = report;
        return this.record({
          kind: level === 'debug' && SDK_ECHO.test(text) ? 'echo' : 'output',
          method: `console.${level}`,
          summary: text,
          payload: text,
          level: CONSOLE_LEVELS[level],
        });
      }
      case 'error': {
        const { origin, message, line, stack } = report;
        const summary = line ? `${message} (line ${line})` : message;
        if (origin !== 'failed load') this.listener.failed(excerpt(summary));
        const payload = stack ? `${summary}\n\n${stack}` : summary;
        return this.record({ kind: 'script-error', method: origin, summary, payload, level: 'error' });
      }
      case 'violation':
        return this.readViolation(report);
      case 'gesture': {
        const { action, role, name, within } = report;
        const summary = excerpt(`${role}${name && ` "${name}"`}${within && ` in ${within}`}`);
        const payload = JSON.stringify({ action, role, name, within });
        const method = action === 'key' ? 'press Enter' : action;
        return this.wire.causes.begin(
          this.wire.record({ source: 'user', kind: 'gesture', method, summary, payload }),
        );
      }
      case 'settled':
        return this.wire.causes.settle();
      case 'content-height':
        return this.listener.measured(report.height, report.followsViewport);
    }
  }

  private readViolation({
    directive,
    blocked,
    sample,
    line,
  }: Extract<ProbeReport, { type: 'violation' }>): void {
    const isHarmless = blocked === 'eval' && (sample === '' || EVAL_TEST.test(sample));
    if (!isHarmless) this.listener.violated({ directive: excerpt(directive), blocked: excerpt(blocked) });
    const verb = this.isReportOnly ? 'would block' : 'blocked';
    this.record({
      kind: 'violation',
      method: 'CSP',
      summary: isHarmless
        ? 'A library tested whether eval is allowed; this is harmless'
        : `${directive} ${verb} ${blocked}`,
      payload: JSON.stringify({ directive, blocked, sample, line, enforced: !this.isReportOnly }),
      level: isHarmless ? undefined : this.isReportOnly ? 'warning' : 'error',
    });
  }

  private record(draft: Omit<EventDraft, 'source'>): void {
    const summary = excerpt(draft.summary);
    this.wire.record({ ...draft, source: 'console', summary, cause: this.wire.causes.causeOf(summary) });
  }
}
