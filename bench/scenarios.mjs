import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { root } from '../build/run.mjs';
import { chat } from './chat.mjs';
import { agentRuns } from './agent.mjs';
import { trial } from './trial.mjs';

const VANILLA = [
  '--',
  process.execPath,
  join(root, 'node_modules/@modelcontextprotocol/server-basic-vanillajs/dist/index.js'),
  '--stdio',
];
const loadServer = (sizes) => [
  '--',
  process.execPath,
  join(root, 'bench/load-server.mjs'),
  JSON.stringify(sizes),
];

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** A fixed pause would start each measurement at the same point of a frame, which decides whether it takes one frame more. */
async function medianOf(count, pauseMs, measure) {
  const values = [];
  while (values.length < count) values.push(await delay(pauseMs + Math.random() * 50).then(measure));
  return median(values);
}

/** A config file's servers are listed, and none is started. */
async function launch() {
  const folder = mkdtempSync(join(tmpdir(), 'widgetscope-bench-'));
  const server = { command: VANILLA[1], args: VANILLA.slice(2) };
  writeFileSync(join(folder, 'mcp.json'), JSON.stringify({ mcpServers: { one: server, two: server } }));
  try {
    return await trial(['--config', join(folder, 'mcp.json')], ({ usableMs, backendMb }) => ({
      usableMs,
      idleMb: backendMb(),
    }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function loop() {
  return trial(VANILLA, async ({ page, listed, runButton, time, backendMb }) => {
    const toolsMs = await listed;
    await delay(800);
    const connectedMb = backendMb();
    const firstRunMs = await time(runButton, 'time');
    const widget = page.getByRole('region', { name: 'Widget' }).frameLocator('iframe').frameLocator('iframe');
    const clickMs = await medianOf(7, 400, () => time(widget.locator('#get-time-btn'), 'time'));
    const laterRunMs = await medianOf(3, 800, () => time(runButton, 'time'));
    return { toolsMs, connectedMb, firstRunMs, laterRunMs, clickMs };
  });
}

/** Runs one of the load server's tools, and waits for a text. */
function load(tool, awaited, sizes, { flags = [], more } = {}) {
  return trial([...flags, ...loadServer(sizes)], async (tools) => {
    const { page, listed, runButton, time, stallMs, backendMb } = tools;
    await page.getByRole('listbox', { name: 'Tools' }).getByText(tool, { exact: true }).click();
    await delay(700);
    await stallMs();
    const shownMs = await time(runButton, awaited);
    await delay(1500);
    return {
      toolsMs: await listed,
      shownMs,
      ...(await more?.(tools)),
      stallMs: await stallMs(),
      backendMb: backendMb(),
    };
  });
}

async function findFirstNote({ page, next }) {
  const found = next('found');
  const askedAt = Date.now();
  await page.getByRole('searchbox', { name: 'Filter messages' }).fill('"Note 1."');
  const searchMs = (await found) - askedAt;
  const [, kept] = (await page.locator('.log-count').textContent()).split(' of ');
  return { searchMs, kept: Number(kept.replaceAll(',', '')) };
}

const burst = (notifications, flags) =>
  load('burst', `rows${notifications}`, { notifications }, { flags, more: findFirstNote });

async function stopAfterFlood({ page }) {
  await delay(4000);
  const stoppedAt = Date.now();
  await page.getByRole('button', { name: 'Stop widget' }).click();
  await page.getByText('You stopped the widget.').waitFor();
  return { stopMs: Date.now() - stoppedAt };
}

const flood = (kind) => load('widget', 'widget', { flood: kind }, { more: stopAfterFlood });

async function clickInTable({ page }) {
  const widget = page.getByRole('region', { name: 'Widget' }).frameLocator('iframe').frameLocator('iframe');
  await widget.locator('tr:nth-child(3) :is(button, input)').click();
  return { clickMs: await widget.locator('body').evaluate(() => globalThis.clickMs) };
}

const table = (control) => load('widget', 'widget', { control }, { more: clickInTable });

function runs(count) {
  return trial(loadServer({ resultBytes: 2000 }), async ({ page, runButton, time, stallMs, backendMb }) => {
    const times = [];
    await stallMs();
    while (times.length < count) times.push(await time(runButton, 'widget'));
    await delay(1000);
    const stall = await stallMs();
    const devTools = await page.context().newCDPSession(page);
    await devTools.send('HeapProfiler.collectGarbage');
    return {
      totalMs: times.reduce((sum, ms) => sum + ms),
      lastRunsMs: median(times.slice(-9)),
      stallMs: stall,
      backendMb: backendMb(),
      pageMb: (await devTools.send('Runtime.getHeapUsage')).usedSize / 1e6,
      frames: page.frames().length,
      listeners: (await devTools.send('Memory.getDOMCounters')).jsEventListeners,
    };
  });
}

async function recording(notifications) {
  const folder = mkdtempSync(join(tmpdir(), 'widgetscope-bench-'));
  const path = join(folder, 'burst.jsonl');
  try {
    await burst(notifications, ['--record', path]);
    return await trial([path], async (tools) => {
      await delay(2000);
      return { usableMs: tools.usableMs, ...(await findFirstNote(tools)), backendMb: tools.backendMb() };
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const SCENARIOS = {
  launch,
  loop,
  agent: () => agentRuns(VANILLA, median),
  'burst-10k': () => burst(10_000),
  'burst-100k': () => burst(100_000),
  'flood-logs': () => flood('logs'),
  'flood-sizes': () => flood('sizes'),
  'flood-requests': () => flood('requests'),
  'flood-notices': () => flood('notices'),
  'table-buttons': () => table('buttons'),
  'table-icons': () => table('icons'),
  'table-fields': () => table('fields'),
  'text-5mb': () => load('text', 'fallback', { resultBytes: 5e6 }),
  'data-5mb': () => load('data', 'fallback', { resultBytes: 5e6 }),
  'widget-5mb': () => load('widget', 'widget', { resultBytes: 5e6 }),
  'widget-50mb': () => load('widget', 'widget', { resultBytes: 50e6 }),
  'template-1mb': () => load('widget', 'widget', { templateBytes: 1e6 }),
  'template-10mb': () => load('widget', 'widget', { templateBytes: 10e6 }),
  'tools-100': () => load('widget', 'widget', { tools: 100 }),
  'tools-1000': () => load('widget', 'widget', { tools: 1000 }),
  'runs-50': () => runs(50),
  'runs-500': () => runs(500),
  chat: () => chat(VANILLA, 'get-time', median),
  'recording-10k': () => recording(10_000),
  'recording-100k': () => recording(100_000),
};
