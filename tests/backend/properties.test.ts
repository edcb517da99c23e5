import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect } from 'vitest';
import { openRecording } from '../../electron/backend/launch/open-recording';
import { parseRecording } from '../../electron/backend/recordings/read';
import { parseHostConfig } from '../../electron/backend/config/host-config';
import { LineSplitter } from '../../electron/backend/sessions/line-splitter';
import { classifyRpc, summarizeCall, summarizeResponse } from '../../shared/json-rpc';
import { startOf } from '../../shared/shorten';
import { buildDirectives, readDomains, formatPolicy } from '../../shared/widgets/csp';
import { root } from '../support/scene';
import { SEED } from '../support/seed';
import { test } from '../support/workspace';

fc.configureGlobal({ seed: SEED, numRuns: 300 });

const anyJson = fc.jsonValue({ maxDepth: 3, stringUnit: 'grapheme' });

/** A copy of a value with one of its parts, at any depth, replaced. */
function damaged(value) {
  const paths = (item) =>
    typeof item === 'object' && item !== null
      ? Object.keys(item).flatMap((key) => [[key], ...paths(item[key]).map((path) => [key, ...path])])
      : [];
  return fc.tuple(fc.constantFrom(...paths(value)), anyJson).map(([path, replacement]) => {
    const copy = structuredClone(value);
    path.slice(0, -1).reduce((item, key) => item[key], copy)[path.at(-1)] = replacement;
    return copy;
  });
}

describe('stdio framing', () => {
  function split(bytes, cuts, maxBytes) {
    const seen = [];
    const splitter = new LineSplitter(
      maxBytes,
      (line) => seen.push(line),
      () => seen.push(undefined),
    );
    const ends = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
    ends.slice(1).forEach((end, index) => splitter.push(bytes.subarray(ends[index], end)));
    splitter.endLine();
    return seen;
  }

  test('messages come out whole and in order, wherever the chunks end, and only those over the limit are lost', () => {
    const ending = fc.constantFrom('\n', '\r\n', '\n\n');
    fc.assert(
      fc.property(fc.array(fc.tuple(anyJson, ending)), fc.array(fc.nat()), (messages, cuts) => {
        const lines = messages.map(([message, end]) => JSON.stringify(message) + end);
        const fits = (line) => Buffer.byteLength(line.replaceAll('\n', '')) <= 60;
        expect(split(Buffer.from(lines.join('')), cuts, 60)).toEqual(
          lines.map((line) => (fits(line) ? line.trim() : undefined)),
        );
      }),
    );
  });

  test('any bytes give the same lines in chunks as in one piece', () => {
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(10, 13, 0xef, 0xbb, 0xbf));
    fc.assert(
      fc.property(fc.array(byte, { size: 'medium' }), fc.array(fc.nat()), (bytes, cuts) => {
        expect(split(Buffer.from(bytes), cuts, 20)).toEqual(split(Buffer.from(bytes), [], 20));
      }),
    );
  });
});

describe('the CSP builder', () => {
  const LISTS = ['connectDomains', 'resourceDomains', 'frameDomains', 'baseUriDomains'];
  const origin = fc
    .tuple(fc.constantFrom('https://', 'wss://', 'https://*.'), fc.domain())
    .map((parts) => parts.join(''));
  const piece = fc.oneof(
    origin,
    fc.constantFrom(';', ',', ' ', '\n', '\r', '\t', '/', '*', "'unsafe-eval'", 'script-src', 'é'),
  );
  const entry = fc.oneof(
    anyJson,
    fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join('')),
  );
  const directivesOf = (declared) =>
    formatPolicy(buildDirectives(readDomains(declared).domains, {}))
      .split(';')
      .map((directive) => directive.trim().split(' '));

  test('no declaration adds a directive, a keyword or a header, and each entry is used or reported', () => {
    const keywords = (directives) =>
      directives.map(([name, ...sources]) => [
        name,
        sources.filter((source) => /^'(?!none'|self')/.test(source)),
      ]);
    fc.assert(
      fc.property(fc.dictionary(fc.constantFrom(...LISTS), fc.array(entry)), (declared) => {
        const { domains, rejected } = readDomains(declared);
        expect(keywords(directivesOf(declared))).toEqual(keywords(directivesOf({})));
        expect(directivesOf(declared).flat().join('')).toMatch(/^[!-+\--~]*$/);
        expect(Object.values(domains).flat().length + rejected.length).toBe(
          Object.values(declared).flat().length,
        );
      }),
    );
  });

  test('an origin is granted only where it was declared', () => {
    const GRANTS = [
      'connect-src',
      'script-src style-src img-src media-src font-src',
      'frame-src',
      'base-uri',
    ];
    fc.assert(
      fc.property(origin, fc.nat(3), (source, index) => {
        const granted = directivesOf({ [LISTS[index]]: [source] }).filter((words) => words.includes(source));
        expect(granted.map(([name]) => name).join(' ')).toBe(GRANTS[index]);
      }),
    );
  });
});

describe('log summaries', () => {
  test('any message gets a short summary on one line', () => {
    const keys =
      'name arguments uri data level progress total content contents tools message code protocolVersion';
    const body = fc.dictionary(fc.constantFrom(...keys.split(' ')), anyJson);
    const method = fc.constantFrom(
      'tools/call',
      'initialize',
      'notifications/progress',
      'ui/message',
      'other',
    );
    fc.assert(
      fc.property(
        fc.oneof(
          fc.record({ method, params: body }),
          fc.record({ id: fc.nat(), result: body }),
          fc.record({ id: fc.nat(), error: fc.oneof(body, anyJson) }),
        ),
        (message) => {
          const shape = classifyRpc(message);
          const { summary } =
            shape.kind === 'response'
              ? summarizeResponse(message)
              : summarizeCall(shape.method, shape.params);
          expect(summary).toMatch(/^.{0,620}$/);
        },
      ),
    );
  });

  test('a shortened value begins as the whole does', () => {
    fc.assert(
      fc.property(fc.json({ maxDepth: 3 }), fc.nat(80), (text, length) => {
        const value = JSON.parse(text);
        expect(JSON.stringify(startOf(value, length)).slice(0, length)).toBe(
          JSON.stringify(value).slice(0, length),
        );
      }),
    );
  });
});

describe('the config reader', () => {
  const word = fc.string({ unit: 'grapheme' }).filter((text) => !text.includes('${'));
  const config = {
    inputs: [{ id: 'key', password: true, options: ['a'] }],
    mcpServers: {
      local: { command: 'node', args: ['a.js'], env: { KEY: '${input:key}' }, cwd: '.', envFile: '.env' },
      remote: { url: 'https://example.com/mcp', headers: { A: 'b' }, oauth: { clientId: 'c' } },
    },
  };

  test('arguments come through exactly, however the file is laid out', () => {
    fc.assert(
      fc.property(
        fc.array(word),
        fc.constantFrom('\n', '\r\n', ' // note\n', '/* " */'),
        fc.constantFrom('', ','),
        (args, gap, comma) => {
          const text = `{${gap}"servers":${gap}{"one":{"command":"node",${gap}"args":${JSON.stringify(args)}${comma}}${comma}${gap}}}`;
          expect(parseHostConfig(text, root)).toMatchObject({
            servers: [{ target: { args } }],
            problems: [],
          });
        },
      ),
    );
  });

  test('a damaged entry is named or read, and never costs the other', () => {
    fc.assert(
      fc.property(
        damaged(config.mcpServers),
        fc.oneof(damaged(config.inputs), anyJson),
        (mcpServers, inputs) => {
          const { servers, problems } = parseHostConfig(JSON.stringify({ inputs, mcpServers }), root);
          const leftOut = problems.filter((problem) => /^"\w+" was left out/.test(problem));
          expect(servers.length + leftOut.length).toBe(2);
          expect(servers).not.toEqual([]);
          for (const problem of problems)
            expect(problem).toMatch(
              /^"(local|remote)"(?:.* its "oauth")? was left out\. (?!Cannot read|.* is not a function)/,
            );
        },
      ),
    );
  });

  test('a file cut anywhere is refused with a line and a column', () => {
    const text = JSON.stringify(config, null, 2);
    fc.assert(
      fc.property(fc.integer({ min: 1, max: text.length - 1 }), (end) => {
        expect(() => parseHostConfig(text.slice(0, end), root)).toThrow(/at line \d+, column \d+\.$/);
      }),
    );
  });
});

describe('the recording reader', () => {
  const lines = readFileSync(join(root, 'tests', 'formats', 'recording-1.jsonl'), 'utf8')
    .trim()
    .split('\n');
  const withLine = (index, value) => lines.with(index, JSON.stringify(value)).join('\n');
  const eventLines = lines.map((line, index) => [index, JSON.parse(line)]).slice(1);

  test('a damaged line is read, or refused by its number', () => {
    fc.assert(
      fc.property(
        fc.constantFrom(...eventLines).chain(([index, line]) => fc.tuple(fc.constant(index), damaged(line))),
        ([index, line]) => {
          let outcome;
          try {
            outcome = `${parseRecording(withLine(index, line)).isCutShort}`;
          } catch ({ message }) {
            outcome = message;
          }
          expect(outcome).toMatch(new RegExp(`^false$|^Line ${index + 1} is faulty\\. .`));
        },
      ),
    );
  });

  test('whatever its payloads hold, it opens and can be diagnosed', async ({ open }) => {
    const { workspace } = await open([]);
    const ruleRunner = await workspace.ruleRunner();
    const events = eventLines.filter(([, { payload }]) => payload?.startsWith('{"') && payload.length < 5000);
    const changes = fc
      .constantFrom(...events)
      .chain(([index, line]) =>
        damaged(JSON.parse(line.payload)).map((payload) => [
          index,
          { ...line, payload: JSON.stringify(payload) },
        ]),
      );
    fc.assert(
      fc.property(changes, ([index, line]) => {
        openRecording(workspace, {
          name: 'bug.jsonl',
          base64: Buffer.from(withLine(index, line)).toString('base64'),
        });
        const [{ id, serverId }] = workspace.runs.all();
        for (const { message } of ruleRunner.diagnose({ serverId, runId: id, host: 'auto' }).findings)
          expect(message).toMatch(/\w/);
        expect(workspace.session(serverId).state.recording.steps).not.toEqual([]);
        workspace.removeServer(serverId);
        workspace.journal.clear();
      }),
    );
  });
});
