// Follows docs/guide.md in the real DevTools, and saves its pictures: npm run screenshots
import { cpSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { DevTools, openBrowser } from './support/devtools.mjs';
import { root } from './support/paths.mjs';
import { SHOP, openShop } from './support/shop.mjs';

test("the guide's pictures", async (t) => {
  // DevTools shows the script's whole path, so it runs from a short one.
  const script = join(tmpdir(), 'leaky-server.js');
  cpSync(SHOP, script, { force: false, errorOnExist: true });
  t.after(() => rmSync(script));
  const shop = await openShop(t, script);
  const devtools = await DevTools.open(await openBrowser(t, { width: 1000, height: 480 }), shop);
  const { page } = devtools;

  async function save(name) {
    await page.mouse.move(600, 10);
    await sleep(500);
    await page.screenshot({ path: join(root, 'docs/images', `${name}.png`) });
  }

  /** Drags the border of the Retainers pane to a height. */
  async function moveBorder(y) {
    const box = await page.locator('.heap-snapshot-view-resizer:visible').boundingBox();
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
  await page.setViewportSize({ width: 1000, height: 210 });
  await moveBorder(200);
  await save('comparison');

  await page.setViewportSize({ width: 1000, height: 330 });
  await devtools.view('Summary');
  await devtools.selectInstance('Session');
  await devtools.read(devtools.rows('.retaining-paths-view'), /^priceFeed/);
  await moveBorder(190);
  await save('leak');

  await page.setViewportSize({ width: 1000, height: 380 });
  await devtools.recordTimeline(() => sleep(20_000));
  await devtools.selectBars();
  await devtools.selectInstance('Session');
  await devtools.find('tab', 'Allocation stack').click();
  await devtools.read(page.locator('.heap-allocation-stack'), /handleRequest/);
  await save('timeline');

  await page.setViewportSize({ width: 1000, height: 560 });
  await devtools.recordPerformance(() => sleep(3000));
  await devtools.read(devtools.rows('.timeline-tree-view'), /editDistance/);
  await devtools.press('Hide sidebar');
  await save('cpu');

  await page.setViewportSize({ width: 1000, height: 400 });
  await devtools.rows('.timeline-tree-view').filter({ hasText: 'editDistance' }).getByText('leaky-server.js').click();
  await devtools.read(page.locator('.cm-performanceGutter:visible'), /ms/);
  await save('lines');
});
