import { XMLBuilder } from 'fast-xml-parser';
import { revealControls } from '../../shared/text';
import { isFailing, type Report, type ReportedFinding, type ToolReport } from './report';

interface TestCase {
  name: string;
  failures: string[];
  remarks: string[];
  skipped?: string;
}

function spell({ severity, rule, message, fix, snippet }: ReportedFinding): string {
  return [`${severity} ${rule}: ${message}`, `Fix: ${fix}`, ...(snippet ? [snippet] : [])].join('\n');
}

/** One test for the server, one for each tool, and one for each what-if. */
export function junitReport({ server, tools, findings }: Report, failOn: 'error' | 'warning'): string {
  const caseOf = (name: string, tool?: ToolReport): TestCase => {
    const own = findings.filter((finding) => finding.tool === tool?.name);
    const fails = ({ severity }: ReportedFinding): boolean => isFailing(severity, failOn);
    return {
      name,
      failures: own.filter(fails).map(spell),
      remarks: own.filter((finding) => !fails(finding)).map(spell),
      skipped: tool?.skipped,
    };
  };
  const whatIfCases = ({ name, whatIf = [] }: ToolReport): TestCase[] =>
    whatIf.map(({ condition, holds, reason }) => {
      const fails = !holds && failOn === 'warning';
      return {
        name: `${name}, what if ${condition}`,
        failures: fails ? [reason] : [],
        remarks: fails ? [] : [reason],
      };
    });
  const cases = [
    caseOf('server'),
    ...tools.flatMap((tool) => [caseOf(tool.name, tool), ...whatIfCases(tool)]),
  ];

  // XML cannot hold control characters at all, escaped or not.
  const text = (value: string): string => revealControls(value).replace(/[\ufffe\uffff]/g, '');
  const testcase = cases.map(({ name, failures, remarks, skipped }) => ({
    '@_classname': text(server),
    '@_name': text(name),
    failure: failures[0] && {
      '@_message': text(failures[0].split('\n')[0] ?? ''),
      '#text': text(failures.join('\n\n')),
    },
    skipped: failures.length === 0 && skipped ? { '@_message': text(skipped) } : undefined,
    'system-out': remarks.length > 0 ? text(remarks.join('\n\n')) : undefined,
  }));
  const totals = {
    '@_tests': testcase.length,
    '@_failures': testcase.filter(({ failure }) => failure).length,
    '@_skipped': testcase.filter(({ skipped }) => skipped).length,
  };
  const builder = new XMLBuilder({ ignoreAttributes: false, format: true, suppressBooleanAttributes: false });
  return builder.build({
    '?xml': { '@_version': '1.0', '@_encoding': 'UTF-8' },
    testsuites: { ...totals, testsuite: { '@_name': 'widgetscope check', ...totals, testcase } },
  });
}
