import { normalizeNumbers } from '../../shared/paint';
import type { ReportedFinding, TemplateFinding } from './report';

type Place = Pick<ReportedFinding, 'hosts' | 'seenIn'>;

/** Lists each finding once, with the hosts and cases that it was seen in. */
export class MergedFindings {
  private readonly merged = new Map<string, ReportedFinding>();

  /** `findings` are those of one case, or of the server, under one host. */
  add(
    findings: TemplateFinding[],
    where: { host: string; case?: string },
    quoted: (finding: TemplateFinding) => Omit<ReportedFinding, keyof Place>,
  ): void {
    const taken = new Set<string>();
    for (const finding of findings) {
      const { rule, severity, tool, uri, template, line, message, fix } = finding;
      // A count or a time may differ between two renders of the same fault.
      const isTimed = /^(?:loop|size)\//.test(rule);
      let key = JSON.stringify([
        rule,
        severity,
        tool,
        uri,
        template,
        line,
        fix,
        isTimed ? normalizeNumbers(message) : message,
      ]);
      while (taken.has(key)) key += '+';
      taken.add(key);
      const entry = this.merged.get(key) ?? { ...quoted(finding), hosts: [], seenIn: [] };
      if (!entry.hosts.includes(where.host)) entry.hosts.push(where.host);
      if (where.case !== undefined) entry.seenIn.push({ case: where.case, host: where.host });
      this.merged.set(key, entry);
    }
  }

  all(): ReportedFinding[] {
    return [...this.merged.values()];
  }
}
