import { expect } from '@playwright/test';
import { defaultDevice } from '../../shared/window-state';
import { launch, mountControlSocket, parseInvocation, startBackend } from '../servers/bundled/product.js';
import { distDir, root, Scene } from './scene';

// Playwright sets it, servers inherit it, and beside a user's NO_COLOR it makes Node warn on stderr.
delete process.env.FORCE_COLOR;

/** Runs in the page. Puts back what tests commonly change there. */
function resetControls() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const setValue = (control, value, eventName) => {
    Object.getOwnPropertyDescriptor(control.constructor.prototype, 'value').set.call(control, value);
    control.dispatchEvent(new Event(eventName, { bubbles: true }));
  };
  for (const tab of all('[role=tab]:first-child[aria-selected=false]')) tab.click();
  // The log is drawn only once its tab is in front.
  return new Promise(setTimeout).then(() => {
    for (const field of all('input[type=search]')) setValue(field, '', 'input');
    for (const toggle of all('[aria-label=Log] [aria-pressed=false]'))
      if (['All', 'Show chains', 'Follow the newest'].includes(toggle.ariaLabel ?? toggle.textContent))
        toggle.click();
    document.activeElement?.blur();
  });
}

/** What a later test would meet of an earlier one, if `empty` did not put it back. */
function leftovers(workspace) {
  const { preferences, stored } = workspace.snapshot();
  const { hosts, layouts, model } = preferences;
  return {
    hosts: hosts.map(({ id }) => id),
    layouts,
    model,
    servers: stored.servers,
    fixtures: stored.fixtures,
  };
}

/**
 * One backend and one page for the tests of a worker, since starting them costs more than most tests do.
 * A test's command line reaches it as a second launch reaches the desktop app.
 */
export class SharedWindow {
  scene = new Scene();
  removedIds = new Set();

  constructor(page) {
    this.page = page;
  }

  async open(args) {
    if (this.backend) await this.empty();
    else await this.start();
    void launch(this.backend.workspace, parseInvocation(args, root).request);
    return this.address;
  }

  async start() {
    this.backend = await startBackend({ distDir, dataDir: this.scene.folder(), cwd: root });
    this.scene.cleanUps.push(() => this.backend.close());
    // The teardown of the last test's widget can end after the log has been cleared.
    const { journal } = this.backend.workspace;
    const append = journal.append.bind(journal);
    journal.append = (event) => (this.removedIds.has(event.serverId) ? '' : append(event));
    this.untouched = leftovers(this.backend.workspace);
    this.address = mountControlSocket(this.backend);
    await this.page.goto(this.address);
    await this.page.getByLabel('URL or command').waitFor();
  }

  /** Ends what `--record` began, so that its file is whole. */
  stopRecording() {
    const { workspace } = this.backend;
    workspace.stopRecorder?.();
    workspace.stopRecorder = undefined;
    workspace.assets.fetchesAtOnce = false;
  }

  /** Back to the welcome page, with the first choices. */
  async empty() {
    const { workspace } = this.backend ?? {};
    if (!workspace?.servers.all().length) return;
    this.stopRecording();
    if (await this.page.locator('dialog[open]').count()) await this.page.keyboard.press('Escape');
    await this.page.evaluate(resetControls);
    for (const { state } of workspace.servers.all()) {
      workspace.removeServer(state.id);
      this.removedIds.add(state.id);
    }
    const { view, notices, storage } = workspace;
    for (const notice of notices.all()) notices.dismiss(notice);
    workspace.choose({ host: 'auto', consent: 'ask', locale: 'en-US' });
    view.changeWindow({ part: 'device', set: defaultDevice() });
    view.changeWindow({ part: 'comparison', set: { columns: [], isMirroring: true } });
    storage.settings.update(() => ({ recentServers: [] }));
    workspace.setTheme('system');
    await this.page.locator('[data-frame-slot], [aria-label=Servers]').first().waitFor({ state: 'detached' });
    workspace.journal.clear();
  }

  /** After each test. One that leaves something behind fails, rather than whichever test comes next. */
  async reset() {
    await this.empty();
    if (this.backend)
      expect(leftovers(this.backend.workspace), 'Tag this test OWN_LAUNCH').toEqual(this.untouched);
  }

  async close() {
    await this.page.close();
    await this.scene.end();
  }
}
