import { XMLBuilder } from 'fast-xml-parser';
import { revealControls } from '../shared/text';

export interface TestCase {
  group: string;
  name: string;
  failures: string[];
  remarks: string[];
  skipped?: string;
}

/** XML cannot hold control characters at all, escaped or not. */
const text = (value: string): string => revealControls(value).replace(/[\ufffe\uffff]/g, '');

function totalsOf(cases: TestCase[]): object {
  const failed = cases.filter(({ failures }) => failures.length > 0);
  const skipped = cases.filter(({ failures, skipped: reason }) => failures.length === 0 && reason);
  return { '@_tests': cases.length, '@_failures': failed.length, '@_skipped': skipped.length };
}

function elementOf({ group, name, failures, remarks, skipped }: TestCase): object {
  return {
    '@_classname': text(group),
    '@_name': text(name),
    failure: failures[0] && {
      '@_message': text(failures[0].split('\n')[0] ?? ''),
      '#text': text(failures.join('\n\n')),
    },
    skipped: failures.length === 0 && skipped ? { '@_message': text(skipped) } : undefined,
    'system-out': remarks.length > 0 ? text(remarks.join('\n\n')) : undefined,
  };
}

export function junitXml(suites: { name: string; cases: TestCase[] }[]): string {
  const builder = new XMLBuilder({ ignoreAttributes: false, format: true, suppressBooleanAttributes: false });
  return builder.build({
    '?xml': { '@_version': '1.0', '@_encoding': 'UTF-8' },
    testsuites: {
      ...totalsOf(suites.flatMap(({ cases }) => cases)),
      testsuite: suites.map(({ name, cases }) => ({
        '@_name': text(name),
        ...totalsOf(cases),
        testcase: cases.map(elementOf),
      })),
    },
  });
}
