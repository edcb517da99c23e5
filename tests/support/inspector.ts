import { test as base } from '@playwright/test';
import { acrossRemounts, expect } from './expect';
import { cli, Scene } from './scene';
import { SharedWindow } from './shared-window';
import { Unattended } from './unattended';

/** For a test that needs the built command as a process, its stored files, or a page that it may leave changed. */
export const OWN_LAUNCH = { tag: '@own-launch' };

/** The built product in browser mode, as a user sees it. */
class Inspector {
  constructor(page, scene, sharedWindow) {
    Object.assign(this, { page, scene, sharedWindow });
    this.widgetPane = this.region('Widget');
    this.fallback = this.region('Text fallback');
    this.model = this.region('Model');
    this.log = this.region('Log');
    this.frame = this.widgetPane.locator('iframe');
    this.proxy = this.frame.contentFrame();
    this.widget = this.proxy.locator('iframe').contentFrame();
    this.output = this.widget.locator('output');
    this.rows = this.log.getByRole('option');
    this.consent = page.getByRole('alertdialog');
  }

  region(name) {
    // Most locators start here, and a search by role would read every element of the page at each try.
    return this.page.locator(`section[aria-label="${name}"]:visible`);
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true });
  }

  async open(...given) {
    // Few of the tests' widgets show their data, so nearly each would be rendered again and again.
    const args = this.rendersInBackground ? given : ['--no-background-renders', ...given];
    if (this.sharedWindow) {
      this.address = await this.sharedWindow.open(args);
      return;
    }
    this.dataDir ??= this.scene.folder();
    this.process = this.scene.start([
      ...(this.nodeFlags ?? []),
      cli,
      '--no-open',
      '--data-dir',
      this.dataDir,
      ...args,
    ]);
    this.address = await this.process.firstLine;
    await this.page.goto(this.address);
  }

  /** The same launch in another tab. */
  async secondTab() {
    const other = new Inspector(await this.page.context().newPage(), this.scene);
    await other.page.goto(this.address);
    return other;
  }

  /** Opens a scripted server and runs its tool `show`. */
  async show(script, ...args) {
    await this.open('--tool', 'show', ...args, ...(await this.scene.scripted(script)));
  }

  /** A banner can push the frame down between the aim and the click. Playwright misses that, so it is checked here. */
  async press(name) {
    const { page, widget } = this;
    const aimedAt = Date.now();
    await acrossRemounts(page, () => widget.getByRole('button', { name, exact: true }).click());
    if ((await page.evaluate(() => window.pressedAt)) > aimedAt) await this.press(name);
  }

  /** Runs the first entry of the palette that has these words. */
  async command(words) {
    await this.page.locator('main').waitFor();
    await this.page.keyboard.press('ControlOrMeta+K');
    await this.page.getByRole('combobox', { name: 'Command' }).fill(words);
    await this.page.keyboard.press('Enter');
  }

  selectTool(name) {
    return this.region('Tools').getByRole('option').filter({ hasText: name }).first().click();
  }

  async run(name) {
    await this.selectTool(name);
    await this.button('Run').click();
  }

  /** Runs the scripted server's `report` tool, and returns what the server has seen. */
  async serverReport() {
    await this.run('report');
    await expect(this.fallback).toContainText('"cancellations"');
    return JSON.parse(await this.fallback.locator('pre').first().innerText());
  }

  /** Filters the log, which brings rows that are out of view into the virtualised list. */
  async find(text) {
    await this.log.getByRole('searchbox').fill(text);
    return this.rows.filter({ hasText: text });
  }

  /** The rows from the last click on, as "direction method" strings. */
  async lastChain() {
    const rows = await this.rows.evaluateAll((elements) =>
      elements.map((row) => ({
        text: `${row.querySelector('.log-direction').textContent} ${row.querySelector('.log-method').textContent}`,
        chain: row.querySelector('.log-row').dataset.chain,
      })),
    );
    const click = rows.findLast(({ text }) => text === 'user click');
    return rows.filter(({ chain }) => click && chain === click.chain).map(({ text }) => text);
  }

  choose(label, option) {
    return this.page.getByLabel(label, { exact: true }).selectOption(option);
  }

  /** Opens one of the tabs beside the widget, and returns its region. */
  async tab(name) {
    await this.page.getByRole('tab', { name, exact: true }).click();
    return this.region(name);
  }

  /** Replaces the text of a Monaco editor. It closes brackets as they are typed, so this goes by the clipboard. */
  async paste(region, text) {
    await this.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await region.locator('.monaco-editor').first().click();
    await this.page.evaluate((value) => navigator.clipboard.writeText(value), text);
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.page.keyboard.press('ControlOrMeta+V');
    await expect(region.locator('.view-lines')).toHaveText(text);
  }

  /** The last line that the widget showed with this label, as `show({ label: value })`. */
  async shown(label) {
    await expect(this.output).toContainText(`{"${label}":`);
    const lines = (await this.output.textContent()).split('\n');
    return JSON.parse(lines.findLast((line) => line.startsWith(`{"${label}":`)))[label];
  }

  async frameWidth() {
    return (await this.frame.boundingBox()).width;
  }

  async frameHeight() {
    return (await this.frame.boundingBox()).height;
  }
}

/** Runs in the page. */
function prepareForTests() {
  // Without a GPU, a spinner takes much of a core. Monaco's empty alerts outlive the test that loaded it.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('* { animation: none !important } .monaco-aria-container { display: none }');
  document.adoptedStyleSheets.push(sheet);
  addEventListener('pointerdown', () => (window.pressedAt = Date.now()), true);
}

export const test = base.extend({
  // A context takes longer to make than most tests take to run. Each backend has its own port, and so its own storage.
  sharedContext: [
    async ({ browser }, use, { project }) => {
      const { viewport, colorScheme } = project.use;
      const context = await browser.newContext({ viewport, colorScheme });
      context.on('page', (page) =>
        page.on('domcontentloaded', () => page.evaluate(prepareForTests).catch(() => undefined)),
      );
      await use(context);
    },
    { scope: 'worker' },
  ],
  unattended: [
    async ({ browser }, use) => {
      const scene = new Scene();
      await use(await Unattended.start(scene, browser));
      await scene.end();
    },
    { scope: 'worker' },
  ],
  workerWindow: [
    async ({ sharedContext }, use) => {
      const window = new SharedWindow(await sharedContext.newPage());
      await use(window);
      await window.close();
    },
    { scope: 'worker' },
  ],
  sharedWindow: ({ workerWindow }, use, { tags }) =>
    use(tags.includes(OWN_LAUNCH.tag) ? undefined : workerWindow),
  context: async ({ sharedContext, workerWindow }, use) => {
    await use(sharedContext);
    await sharedContext.clearPermissions();
    for (const page of sharedContext.pages()) if (page !== workerWindow.page) await page.close();
  },
  page: async ({ context, sharedWindow }, use) => use(sharedWindow?.page ?? (await context.newPage())),

  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern
  scene: async ({}, use) => {
    const scene = new Scene();
    await use(scene);
    await scene.end();
  },
  inspector: async ({ page, scene, sharedWindow }, use, testInfo) => {
    const pageErrors = [];
    const noteError = (error) => error.stack?.includes('/assets/') && pageErrors.push(error.stack);
    page.on('pageerror', noteError);
    await use(new Inspector(page, scene, sharedWindow));
    expect(pageErrors).toEqual([]);
    page.off('pageerror', noteError);
    // After a failure the worker is replaced, and the page is left as it is for the screenshot.
    if (testInfo.status === 'passed') await (sharedWindow ? sharedWindow.reset() : page.close());
  },
});

export { expect };
