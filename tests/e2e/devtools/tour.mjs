// Everything a person does in the Memory, Performance and Console panels, tried in one window.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { lineOf } from '../support/scripts.mjs';

/** It does nothing by itself, so every count that the panels show is known beforehand. */
export const LIBRARY = `class Book {
  constructor(number) { this.number = number; }
}
class Loan {
  constructor(history) { this.history = history; }
}
var shelf = [], loans = [], scrap;
for (let i = 0; i < 150; i++) shelf.push(new Book(i));
function lend(count) {
  while (count-- > 0) loans.push(new Loan([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]));
}
function checksum(steps) {
  let sum = 0;
  while (steps-- > 0) sum = (sum * 7 + steps) % 10007;
  return sum;
}
function audit(ms) {
  for (const end = Date.now() + ms; Date.now() < end; ) checksum(20000);
}
`;

const link = (name) => `\\S*main\\.js:${lineOf(LIBRARY, `function ${name}`)}\\b`;

/** The number of pixels at the foot of the timeline's canvas that are blue, for live objects. */
function bluePixels(canvas) {
  const { data } = canvas.getContext('2d').getImageData(0, canvas.height - 3, canvas.width, 1);
  return data.filter((red, at) => at % 4 === 0 && data[at + 2] > red + 100).length;
}

/** Each stop builds on the ones before. `client` is a second session, which makes the script act. */
const STOPS = {
  async 'the Memory panel shows the size of the heap'(devtools) {
    await devtools.find('tab', 'Memory').click();
    await devtools.read(devtools.find('listbox', 'JavaScript VM instances'), /[1-9][\d.]* [kM]B/);
  },

  async 'a snapshot counts the instances, and names what retains one'(devtools) {
    await devtools.takeSnapshot();
    await devtools.read(await devtools.filter('Book'), /^Book ?×150 /);
    await devtools.selectInstance('Book');
    await devtools.read(devtools.rows('.retaining-paths-view'), /^\[\d+\] ?in ?Array/);
    await devtools.read(devtools.rows('.retaining-paths-view'), /^shelf ?in/);
  },

  async 'hovering over an object shows its properties'(devtools) {
    await devtools.page.locator('tr.selected:visible .object-value-object').first().hover();
    await devtools.read(devtools.page.locator('.object-popover-content').getByRole('treeitem'), /number ?: \d+/);
    await devtools.page.mouse.move(0, 0);
  },

  async 'Store as global variable, and $0'(devtools, client) {
    await devtools.contextMenu(devtools.page.locator('tr.selected:visible').first(), 'Store as global variable');
    await client.until('temp1', () => client.evaluate('globalThis.temp1 instanceof Book'));
    await devtools.read(devtools.results.getByRole('treeitem'), /^Book/);
    await devtools.run('"same: " + ($0 === temp1)', /same: true/);
  },

  async 'Reveal in Summary view'(devtools, client) {
    const { objectId } = await client.remote('shelf[77]');
    const { heapSnapshotObjectId } = await client.call('HeapProfiler.getHeapObjectId', { objectId });
    await devtools.run('shelf[77]', /Book \{number: 77\}/);
    await devtools.contextMenu(
      devtools.results.getByRole('treeitem').last().getByText('Book'),
      'Reveal in Summary view',
    );
    await devtools.read(devtools.page.locator('tr.selected:visible'), new RegExp(`^Book ?@${heapSnapshotObjectId}\\b`));
    await devtools.press('Close drawer');
  },

  async 'Comparison shows exactly what came and went'(devtools, client) {
    await client.evaluate('lend(40); shelf.length -= 3; gc()');
    await devtools.takeSnapshot();
    await devtools.view('Comparison');
    await devtools.read(await devtools.filter('Loan'), /^Loan 40 0 \+40 /);
    await devtools.read(await devtools.filter('Book'), /^Book 0 3 −3 /);
  },

  async 'Containment and Statistics'(devtools) {
    await devtools.view('Containment');
    await devtools.read(devtools.rows(), /\(GC roots\)/);
    await devtools.view('Statistics');
    await devtools.read(devtools.page.locator('.pie-chart-legend-row'), /^[1-9][\d.]* kB ?JS arrays/);
  },

  async 'the timeline draws bars while it records'(devtools, client) {
    await devtools.recordTimeline(async () => {
      await client.until('a blue bar', async () => {
        await client.evaluate('scrap = [scrap, new Array(100).fill(0)], 0');
        return devtools.bars.evaluate(bluePixels);
      });
      // Leaves a gap in which a selection can begin.
      await sleep(1000);
      await client.evaluate('lend(25)');
    });
  },

  async 'a range of the timeline leads to the allocating function'(devtools) {
    await devtools.read(await devtools.filter('Loan'), /^Loan ?×65 /);
    await devtools.selectBars();
    await devtools.read(devtools.rows(), /^Loan ?×25 /);
    await devtools.selectInstance('Loan');
    await devtools.find('tab', 'Allocation stack').click();
    await devtools.read(devtools.page.locator('.heap-allocation-stack'), new RegExp(`^lend ${link('lend')}`));
    await devtools.view('Allocation');
    await devtools.read(devtools.rows(), new RegExp(`^[1-9].* ${link('lend')} lend$`));
  },

  async 'allocation sampling links to the source'(devtools, client) {
    await devtools.recordSampling(() => client.evaluate('lend(10000)'));
    await devtools.read(devtools.rows().first(), new RegExp(`^[1-9].* lend ${link('lend')}`));
    await devtools.rows().first().getByText('main.js').click();
    await devtools.read(devtools.page.locator('.cm-line:visible'), /^function lend\(count\)/);
  },

  async 'Collect garbage collects'(devtools, client) {
    await client.evaluate('loans = []');
    const used = async () => (await client.call('Runtime.getHeapUsage')).usedSize;
    const before = await used();
    await devtools.find('tab', 'Memory').click();
    await devtools.press('Collect garbage');
    await client.until('the heap to shrink', async () => (await used()) < before - 500_000);
  },

  async 'the Performance panel finds the hot function, and its lines'(devtools, client) {
    await devtools.recordPerformance(() => client.evaluate('audit(600)'));
    const hottest = devtools
      .rows('.timeline-tree-view')
      .filter({ hasNotText: /\((idle|program)\)/ })
      .first();
    await devtools.read(hottest, new RegExp(`checksum ?${link('checksum')}`));
    await hottest.getByText('main.js').click();
    await devtools.read(devtools.page.locator('.cm-performanceGutter:visible'), /[1-9][\d.]* ?ms/);
  },

  async 'the Console previews, completes and expands, and half a line changes nothing'(devtools, client) {
    const { page } = devtools;
    await devtools.find('tab', /^Console/).click();
    await devtools.type('shelf.pop()');
    await devtools.type('shelf.length * 2');
    await devtools.read(page.locator('.console-eager-inner-preview'), /^294$/);
    await devtools.type('');
    await page.keyboard.type('shelf[0].numb');
    await devtools.read(page.getByRole('option'), /^number$/);
    assert.equal(await client.evaluate('shelf.length'), 147);

    await devtools.run('shelf', /\(147\) \[Book, Book/);
    await devtools.results.getByText('(147)').click();
    await page
      .getByRole('treeitem', { name: /100 … 146/ })
      .last()
      .click();
    await devtools.read(devtools.results.getByRole('treeitem'), /146 ?: Book \{number: 146\}/);

    await client.evaluate('console.log("overdue:", 3)');
    await devtools.read(page.locator('.console-message-text'), /^overdue: 3$/);
    await devtools.run('null.title', /Uncaught TypeError/);
  },
};

export async function tour(t, devtools, client) {
  for (const [name, stop] of Object.entries(STOPS)) {
    let passed = false;
    await t.test(name, async () => {
      await stop(devtools, client).finally(() => devtools.keepScreenshot(`${t.name}: ${name}`));
      passed = true;
    });
    if (!passed) return;
  }
}
