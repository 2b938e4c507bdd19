// Follows docs/guide.md in the real DevTools, and saves its pictures: npm run screenshots
import { join } from 'node:path';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { DevTools, openBrowser } from './support/devtools.mjs';
import { root } from './support/paths.mjs';
import { openShop } from './support/shop.mjs';

test("the guide's pictures", async (t) => {
  const shop = await openShop(t);
  const devtools = await DevTools.open(await openBrowser(t, { width: 1000, height: 480 }), shop);
  const { page } = devtools;

  async function save(name) {
    await page.mouse.move(600, 10);
    await sleep(500);
    await page.screenshot({ path: join(root, 'docs/images', `${name}.png`) });
  }

  /** Drags the border of the lower pane, or of any other, to a height. */
  async function moveBorder(handle, y) {
    const box = await handle.boundingBox();
    await page.mouse.move(box.x + box.width - 100, box.y + box.height / 2);
    await page.mouse.down();
    await page.mouse.move(box.x + box.width - 100, y, { steps: 4 });
    await page.mouse.up();
  }

  await devtools.takeSnapshot();
  await sleep(10_000);
  await devtools.takeSnapshot();
  await devtools.view('Comparison');
  await devtools.read(devtools.rows(), /^Session/);
  await page.setViewportSize({ width: 1000, height: 260 });
  await moveBorder(page.locator('.heap-snapshot-view-resizer:visible'), 250);
  await save('comparison');

  await page.setViewportSize({ width: 1000, height: 400 });
  await devtools.view('Summary');
  await devtools.selectInstance('Session');
  await devtools.read(devtools.rows('.retaining-paths-view'), /^priceFeed/);
  await moveBorder(page.locator('.heap-snapshot-view-resizer:visible'), 210);
  await save('leak');

  await page.setViewportSize({ width: 1000, height: 440 });
  await devtools.recordTimeline(() => sleep(20_000));
  await devtools.selectBars();
  await devtools.selectInstance('bound onPrice');
  await devtools.find('tab', 'Allocation stack').click();
  await devtools.read(page.locator('.heap-allocation-stack'), /handleRequest/);
  await moveBorder(page.locator('.heap-snapshot-view-resizer:visible'), 290);
  await save('timeline');

  await page.setViewportSize({ width: 1000, height: 560 });
  await devtools.recordPerformance(() => sleep(3000));
  await devtools.read(devtools.rows('.timeline-tree-view'), /editDistance/);
  await save('cpu');

  await page.setViewportSize({ width: 1000, height: 400 });
  await devtools.rows('.timeline-tree-view').filter({ hasText: 'editDistance' }).getByText('leaky-server.js').click();
  await devtools.read(page.locator('.cm-performanceGutter:visible'), /ms/);
  await save('lines');
});
