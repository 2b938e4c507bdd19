// Drives Chromium's own DevTools front end, as a person would.
import { existsSync } from 'node:fs';
import { delimiter, join, parse } from 'node:path';
import { chromium } from 'playwright-core';
import { PATIENCE_MS, until } from './wait.mjs';

const BROWSERS = ['chromium', 'google-chrome', 'chromium-browser'];
// The browser has no business with any server but the VM.
const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

function findBrowser() {
  const onPath = BROWSERS.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const found = process.env.PORTHOLE_BROWSER ?? onPath.find(existsSync);
  if (!found) throw new Error(`none of ${BROWSERS.join(', ')} is on the PATH, and PORTHOLE_BROWSER is not set`);
  return found;
}

/** Starts a browser with a new profile, for the length of test `t`. */
export async function openBrowser(t, viewport = { width: 1280, height: 800 }) {
  const browser = await chromium.launchPersistentContext('', {
    executablePath: findBrowser(),
    args: ['--disable-gpu', ...OFFLINE],
    locale: 'en-US',
    timeout: PATIENCE_MS,
    viewport,
  });
  browser.setDefaultTimeout(PATIENCE_MS);
  t.after(() => browser.close());
  return browser;
}

const oneLine = (text) => text.replace(/\s+/g, ' ').trim();

export class DevTools {
  /** Opens the address that the VM prints. */
  static async open(browser, target) {
    const page = await browser.newPage();
    await page.goto(await target.devToolsUrl());
    return new DevTools(page);
  }

  constructor(page) {
    this.page = page;
  }

  find(role, name) {
    return this.page.getByRole(role, { name }).first();
  }

  press(name) {
    return this.find('button', name).click();
  }

  /** The visible rows of the tables, or of those inside `selector`. */
  rows(selector = 'body') {
    return this.page.locator(selector).locator('tr.data-grid-data-grid-node:visible');
  }

  /** Waits until the text of one of the elements matches, and returns the match. */
  async read(elements, pattern) {
    let texts;
    const match = async () => {
      texts = (await elements.allInnerTexts()).map(oneLine);
      return texts.map((text) => text.match(pattern)).find(Boolean);
    };
    return until(String(pattern), match, { pollMs: 100 }).catch((error) => {
      throw new Error(`${error.message} among:\n${texts?.slice(0, 8).join('\n')}`);
    });
  }

  /** Opens the Memory panel's start page, and chooses a kind of profile. */
  async chooseProfiler(name) {
    await this.find('tab', 'Memory').click();
    await this.find('treeitem', /^Profiles$/).click();
    await this.find('radio', name).check();
  }

  async takeSnapshot() {
    await this.chooseProfiler('Heap snapshot');
    await this.#addProfile(() => this.press('Take heap snapshot'));
  }

  /** Loads a saved file into the Memory panel. */
  async load(path) {
    // Without this, DevTools leaves out the stacks that a timeline's file has.
    await this.#askForStacks();
    await this.#addProfile(() => this.page.locator('.panel.heap-profiler input[type=file]').setInputFiles(path));
    await this.find('treeitem', parse(path).name).click();
  }

  /** Records a timeline with stacks while `action` runs. */
  async recordTimeline(action) {
    await this.#askForStacks();
    await this.#addProfile(() => this.#record('Start recording heap profile', action, 'Stop recording heap profile'));
  }

  async recordSampling(action) {
    await this.chooseProfiler('Allocation sampling');
    await this.#record('Start heap profiling', action, 'Stop heap profiling');
  }

  /** Records in the Performance panel while `action` runs, and opens the Bottom-up table. */
  async recordPerformance(action) {
    const { page } = this;
    await this.#openPerformance();
    await this.#record(
      /^Record$/,
      async () => {
        await this.read(page.locator('.timeline-status-dialog'), /Tracing|Profiling/);
        await action();
      },
      /^Stop$/,
    );
    await this.find('tab', 'Bottom-up').click();
  }

  /** Loads a saved file into the Performance panel, and opens the Bottom-up table. */
  async loadPerformance(path) {
    await this.#openPerformance();
    await this.press('Clear');
    await this.page.locator('.panel.timeline input[type=file]').setInputFiles(path);
    await this.find('tab', 'Bottom-up').click();
  }

  /** The timeline's canvas. */
  get bars() {
    return this.page.locator('.heap-recording-overview-canvas:visible');
  }

  /** Selects the timeline but for its first fraction of a second, which leaves out older objects. */
  async selectBars() {
    const { x, y, width, height } = await this.bars.boundingBox();
    const { mouse } = this.page;
    await mouse.move(x + width - 15, y + height / 2);
    await mouse.down();
    await mouse.move(x + 5, y + height / 2, { steps: 4 });
    await mouse.up();
  }

  view(label) {
    return this.find('combobox', 'Perspective').selectOption({ label });
  }

  /** Filters the table by a class, and returns that class's row. */
  async filter(className) {
    await this.find('textbox', 'Filter by class').fill(className);
    const row = this.rows().first();
    await this.read(row, new RegExp(`^${className}\\b`));
    return row;
  }

  /** Selects the first instance of a class, and returns its row. */
  async selectInstance(className) {
    await (await this.filter(className)).click({ position: { x: 200, y: 8 } });
    await this.page.keyboard.press('ArrowRight');
    const row = this.rows()
      .filter({ hasText: new RegExp(`${className}\\s*@`) })
      .first();
    await row.click({ position: { x: 200, y: 8 } });
    return row;
  }

  /** The tooltip of a row's last column, which is exact below 1,000 bytes: '123 B'. */
  async retainedSize(row) {
    return oneLine(await row.locator('.numeric-column span[title]').last().getAttribute('title'));
  }

  async contextMenu(element, item) {
    // A native menu would be out of the page's reach.
    await this.page.evaluate(
      `import('./ui/legacy/legacy.js').then((ui) => { ui.ContextMenu.ContextMenu.useSoftMenu = true; })`,
    );
    await element.click({ button: 'right' });
    await this.find('menuitem', item).click();
  }

  /** What the Console has answered. */
  get results() {
    return this.page.locator('.console-user-command-result');
  }

  /** Types into the open Console without pressing Enter. */
  async type(text) {
    await this.find('textbox', 'Console prompt').fill(text);
  }

  /** Runs a line in the Console, and waits for a result that matches. */
  async run(text, pattern) {
    await this.type(text);
    await this.page.keyboard.press('Enter');
    return this.read(this.results.or(this.results.getByRole('treeitem')), pattern);
  }

  /** Saves the window in the folder that PORTHOLE_SCREENSHOTS names, if it is set. */
  async keepScreenshot(name) {
    const folder = process.env.PORTHOLE_SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: join(folder, `${name.replace(/\W+/g, '-')}.png`) });
  }

  async #askForStacks() {
    await this.chooseProfiler('Allocations on timeline');
    await this.find('checkbox', 'Allocation stack traces').check();
  }

  async #openPerformance() {
    // A tip would otherwise cover the first recording.
    await this.page.evaluate("localStorage.setItem('hide-shortcuts-dialog-for-test', 'true')");
    await this.find('tab', 'Performance').click();
  }

  async #record(start, action, stop) {
    await this.press(start);
    await this.find('button', stop).waitFor();
    await action();
    await this.press(stop);
  }

  /** Waits until the profile that `action` adds has been parsed, which is when its size or "Loaded" shows. */
  async #addProfile(action) {
    const parsed = this.page.getByRole('treeitem', { name: /, ([\d.]+\s[kMG]?B|Loaded)/ });
    const before = await parsed.count();
    await action();
    await parsed.nth(before).waitFor();
  }
}
