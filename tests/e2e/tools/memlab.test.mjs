// memlab, which was written for V8's snapshots, finds the example's leak in ours.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import test from 'node:test';
import core from '@memlab/core';
import analysis from '@memlab/heap-analysis';
import { TAKE_SNAPSHOT, chunkTexts } from '../support/client.mjs';
import { openShop } from '../support/shop.mjs';

/** The names along the shortest path that memlab has found from the root. */
const pathTo = ({ pathEdge }) => (pathEdge ? `${pathTo(pathEdge.fromNode)} ${pathEdge.name_or_index}` : '');

test('memlab finds the growing class, and the path that retains it', async (t) => {
  core.config.muteConsole = true;
  const shop = await openShop(t);
  const client = await shop.connect();
  mkdirSync(shop.path('snapshots'));
  const files = [1, 2, 3].map((number) => shop.path(`snapshots/s${number}.heapsnapshot`));
  for (const file of files) {
    // memlab overlooks a class with fewer than 1,000 instances.
    await client.evaluate('for (let i = 0; i < 400; i++) new Session("visitor").close()');
    writeFileSync(file, chunkTexts((await client.request(TAKE_SNAPSHOT)).chunks).join(''));
  }
  shop.process.kill();

  const growth = new analysis.ShapeUnboundGrowthAnalysis();
  await growth.analyzeSnapshotsInDirectory(shop.path('snapshots'), { workDir: shop.path('memlab') });
  const gained = ({ sizes }) => sizes.at(-1) - sizes[0];
  const [largest] = growth.getShapesWithUnboundGrowth().sort((a, b) => gained(b) - gained(a));
  assert.match(largest.shape, /^Session/);

  const heap = await analysis.getFullHeapFromFile(files.at(-1));
  const sessions = [];
  heap.nodes.forEach((node) => void (node.type === 'object' && node.name === 'Session' && sessions.push(node)));
  // One may belong to a request that was being served, and so be held by the stack.
  const leaked = sessions.filter((session) => /priceFeed listeners \d+ bound_this$/.test(pathTo(session)));
  assert.ok(leaked.length >= Math.max(1200, sessions.length - 1), pathTo(sessions[0]));
});
