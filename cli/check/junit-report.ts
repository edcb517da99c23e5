import { junitXml, type TestCase } from '../junit';
import { isFailing, type Report, type ReportedFinding, type ToolReport } from './report';

function format({ severity, rule, message, fix, snippet }: ReportedFinding): string {
  return [`${severity} ${rule}: ${message}`, `Fix: ${fix}`, ...(snippet ? [snippet] : [])].join('\n');
}

/** One test for the server, one for each tool, and one for each what-if. */
export function junitReport({ server, tools, findings }: Report, failOn: 'error' | 'warning'): string {
  const caseOf = (name: string, tool?: ToolReport): TestCase => {
    const own = findings.filter((finding) => finding.tool === tool?.name);
    const fails = ({ severity }: ReportedFinding): boolean => isFailing(severity, failOn);
    return {
      group: server,
      name,
      failures: own.filter(fails).map(format),
      remarks: own.filter((finding) => !fails(finding)).map(format),
      skipped: tool?.skipped,
    };
  };
  const whatIfCases = ({ name, whatIf = [] }: ToolReport): TestCase[] =>
    whatIf.map(({ condition, holds, reason }) => {
      const fails = !holds && failOn === 'warning';
      return {
        group: server,
        name: `${name}, what if ${condition}`,
        failures: fails ? [reason] : [],
        remarks: fails ? [] : [reason],
      };
    });
  const cases = [
    caseOf('server'),
    ...tools.flatMap((tool) => [caseOf(tool.name, tool), ...whatIfCases(tool)]),
  ];

  return junitXml([{ name: 'widgetscope check', cases }]);
}
