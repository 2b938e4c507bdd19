// memlab, which was written for V8's snapshots, finds the example's leak in ours.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import test from 'node:test';
import core from '@memlab/core';
import analysis from '@memlab/heap-analysis';
import { TAKE_SNAPSHOT, chunkTexts } from '../support/client.mjs';
import { openShop } from '../support/shop.mjs';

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
  const path = [];
  for (let edge = heap.getNodeById(largest.examples.at(-1)).pathEdge; edge; edge = edge.fromNode.pathEdge) {
    path.unshift(edge.name_or_index);
  }
  assert.match(path.join(' '), /priceFeed listeners \d+ bound_this$/);
});
