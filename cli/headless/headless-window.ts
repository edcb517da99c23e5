import { existsSync } from 'node:fs';
import type { Browser, Page, Frame } from 'playwright-core';
import { errorMessage } from '../../shared/text';
import { BROWSER_ARGUMENTS, findBrowser } from './find-browser';

/** The inspector's own page in a headless browser, so that a command and the window cannot disagree. */
export class HeadlessWindow {
  private constructor(
    private readonly browser: Browser,
    private readonly page: Page,
  ) {}

  static async open(address: string): Promise<HeadlessWindow> {
    const { chromium } = await import('playwright-core');
    const executablePath = findBrowser() ?? chromium.executablePath();
    if (!existsSync(executablePath)) {
      throw new Error(
        'No Chrome, Chromium or Edge was found. Install one, or name it in WIDGETSCOPE_BROWSER. check --static needs none.',
      );
    }
    const quitting = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
    const browser = await chromium
      .launch({ executablePath, args: BROWSER_ARGUMENTS, ...quitting })
      .catch((error: unknown) => {
        throw new Error(`${executablePath} could not be started: ${errorMessage(error).split('\n')[0]}`);
      });
    try {
      // Playwright's own colour scheme would override the one that frames inherit. The height keeps widgets in view.
      const page = await browser.newPage({ viewport: { width: 1440, height: 1600 }, colorScheme: null });
      await page.goto(address);
      await page.locator('main').waitFor();
      return new HeadlessWindow(browser, page);
    } catch (error) {
      await browser.close();
      throw error;
    }
  }

  get isOpen(): boolean {
    return !this.page.isClosed();
  }

  /** A mounted widget's own frame, once it has begun to load. */
  frameOf(documentId: string): Frame | undefined {
    return this.page.frames().find((frame) => frame.url().includes(`?id=${documentId}`));
  }

  async screenshot(path: string): Promise<void> {
    const frames = this.page.locator('[data-frame-slot]');
    const isOne = (await frames.count()) === 1;
    await (isOne ? frames : this.page.getByRole('region', { name: 'Widget', exact: true })).screenshot({
      path,
    });
  }

  close(): Promise<void> {
    return this.browser.close();
  }
}
