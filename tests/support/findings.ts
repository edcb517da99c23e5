import { expect } from 'vitest';

// A test's own listener is on the loopback address, which is a finding of its own.
const telling = (findings, rule) =>
  findings.filter(
    (finding) => finding.rule === rule || (finding.severity !== 'info' && finding.rule !== 'asset/loopback'),
  );

export function expectToFireAlone(findings, rule, severity) {
  const words = expect.stringMatching(/\w{3}/);
  expect(telling(findings, rule)).toMatchObject([{ rule, severity, message: words, fix: words }]);
}

export function expectQuiet(findings, rule) {
  expect(telling(findings, rule)).toEqual([]);
}
