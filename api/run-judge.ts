import type { DrivenRun } from '../driver/driven-run';
import { notOnScreen, withEvidence } from '../driver/findings';
import { withTimeout } from '../driver/timeout';
import { bySeverity } from '../electron/backend';
import type { Finding } from '../shared/diagnosis';
import { unwrapNumbers, withRoundedNumbers } from '../shared/exact-json';
import { errorMessage } from '../shared/text';
import type { ServerUnderTest } from './server-under-test';
import type * as Public from './types';

/** Less than a test's usual time limit, so that the reason is seen. */
export const IDLE_MS = 20_000;
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface RunContext {
  server: ServerUnderTest;
  /** Its case's, or else its tool's. */
  name: string;
  /** The place in the journal at which its test began. */
  since: number;
  assertUsable(): void;
}

/** Waits for one run, and says what is wrong with it in the terms of `check`. */
export class RunJudge {
  private readonly ofCase: Finding[] = [];
  /** The views whose use of their data has been tested. */
  private readonly dataTests = new Map<string, Promise<void>>();

  constructor(
    readonly driven: DrivenRun,
    readonly context: RunContext,
  ) {}

  /** As in Playwright, a limit of 0 is none. */
  async idle(limitMs = IDLE_MS): Promise<void> {
    const { driven, context } = this;
    context.assertUsable();
    const late = `${driven.call.tool.name} was not idle after ${limitMs} ms.`;
    try {
      await withTimeout(driven.idle(MAX_TIMER_MS), limitMs || MAX_TIMER_MS, late);
    } catch (error) {
      if (errorMessage(error) !== late) throw error;
      const open = (await driven.calls()).filter(({ outcome }) => !outcome).map(({ tool }) => tool);
      const waiting = driven.call.status === 'running' ? [driven.call.tool.name] : open;
      throw new Error(
        waiting.length > 0 ? `${late} There is no answer yet from ${waiting.join(', ')}.` : late,
        { cause: error },
      );
    }
    context.assertUsable();
  }

  /** A case's texts are looked for before the test can change what is on screen. */
  async lookFor(shows: string[]): Promise<void> {
    const { driven, context } = this;
    await driven.idle();
    const lacking = await driven.stillLacks(shows);
    const { cases, project } = context.server;
    const line = project?.lineAt(
      'cases',
      cases.findIndex(({ name }) => name === context.name),
    );
    if (lacking.length > 0)
      this.ofCase.push(notOnScreen({ tool: driven.call.tool.name, line }, lacking, await driven.seenText()));
  }

  async model(): Promise<Public.ModelInput[]> {
    await this.driven.flush();
    const entries = await this.driven.modelView();
    return entries.flatMap(({ from, title, text, withheld }) =>
      withheld ? [] : { from, title, text: unwrapNumbers(text) },
    );
  }

  async problems(limitMs?: number): Promise<Public.Finding[]> {
    const { driven, dataTests } = this;
    await this.idle(limitMs);
    const { viewId, lostAnswer } = await driven.status();
    const subject = [viewId, lostAnswer].join();
    if (!dataTests.has(subject)) dataTests.set(subject, driven.testData());
    await dataTests.get(subject);
    return this.findingsSoFar();
  }

  async findingsSoFar(): Promise<Public.Finding[]> {
    const { driven } = this;
    const { server, name, since } = this.context;
    const { workspace, readyAt, project } = server;
    const { host } = driven;
    const { findings, sources } = await driven.diagnosis();
    const ofEarlierTests = new Set<string | undefined>(
      workspace.journal
        .snapshot()
        .added.flatMap(({ id, sequence }) => (sequence > readyAt && sequence <= since ? id : [])),
    );
    const ofServer = server.driven.findings(host).filter(({ eventId }) => !ofEarlierTests.has(eventId));
    const cell = { findings, bodies: new Map(sources.map(({ uri, body }) => [uri, body])) };
    const reported = bySeverity([...findings, ...this.ofCase, ...ofServer])
      .filter(({ rule }) => !project?.ignore.includes(rule))
      .map((finding) => ({
        ...withEvidence(workspace, finding, cell, [cell]),
        hosts: [host],
        seenIn: ofServer.includes(finding) ? [] : [{ case: name, host }],
      }));
    return withRoundedNumbers(workspace.journal.credentials.dataMasker().maskValue(reported));
  }
}
