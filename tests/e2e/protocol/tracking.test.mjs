// The allocation timeline, and the stack that each tracked object keeps.
import assert from 'node:assert/strict';
import test from 'node:test';
import { assertNear, sum, timelineBars, timelineObjects } from '../support/profiles.mjs';
import { CHURN, ITEMS, lineOf } from '../support/scripts.mjs';
import { attach } from '../support/target.mjs';

const MARK = 'HeapProfiler.lastSeenObjectId';

/** Counts the instances of a class by the innermost `depth` named functions that made them. */
function birthplaces(heap, className, depth) {
  const counts = {};
  for (const { trace } of heap.instances(className)) {
    const place = trace
      ? trace.stack
          .filter((name) => name !== className)
          .slice(0, depth)
          .join(' < ')
      : 'untracked';
    counts[place] = (counts[place] ?? 0) + 1;
  }
  return counts;
}

async function track(t, source, expression) {
  const client = await attach(t, source + CHURN);
  await client.startTracking();
  await client.evaluate(expression, { awaitPromise: true });
  await client.evaluate('churn(); gc()');
  return client.stopTracking();
}

test('each survivor keeps its own stack and line, and the tree counts the dead too', async (t) => {
  const source = `class Leaf {}
    var kept = [new Leaf()];
    function sprout() {
      return new Leaf();
    }
    function north() { kept.push(sprout()); }
    function south() { kept.push(sprout()); sprout(); }
    function plant() { for (let i = 0; i < 200; i++) { north(); if (i % 4 === 0) south(); } }`;
  const heap = await track(t, source, 'plant()');
  assert.deepEqual(birthplaces(heap, 'Leaf', 3), {
    untracked: 1,
    'sprout < north < plant': 200,
    'sprout < south < plant': 50,
  });

  const { trace } = heap.instances('Leaf').find((leaf) => leaf.trace?.stack.includes('south'));
  assert.deepEqual([trace.info.name, trace.info.line], ['sprout', lineOf(source, 'function sprout')]);
  assert.match(trace.info.script_name, /^\/.*\/main\.js$/);
  assert.equal(trace.line, lineOf(source, 'return new Leaf'));
  assert.ok(trace.count >= 100, `${trace.count} counted, of which 50 have died`);
});

test('stacks stay right through generators, async functions, callbacks and exceptions', async (t) => {
  const source = `class Made {} var kept = [];
    function make() { kept.push(new Made()); }
    function* steps() { for (;;) yield make(); }
    const shared = steps();
    function first() { shared.next(); }
    function second() { shared.next(); }
    function fail() { throw new Error(); }
    function recover() { try { fail(); } catch { make(); } }
    function indirect() { make.call(); make.apply(); make.bind()(); }
    async function later() { await null; make(); }
    function all() { first(); second(); first(); recover(); indirect(); [1].forEach(function each() { make(); }); return later(); }`;
  const heap = await track(t, source, 'all()');
  const stacks = heap
    .instances('Made')
    .sort((a, b) => a.id - b.id)
    .map(({ trace }) => trace.stack.join(' < '));
  const count = (pattern) => stacks.filter((stack) => pattern.test(stack)).length;
  const expected = [
    [/^make < steps < (next < )?first < all/, 2],
    [/^make < steps < (next < )?second < all/, 1],
    [/^make < recover < all/, 1],
    [/^make < indirect < all/, 3],
    [/^make < each < (forEach < )?all/, 1],
    [/^make < later < (?!.*all)/, 1],
  ];
  for (const [pattern, times] of expected) assert.equal(count(pattern), times, `${pattern} in\n${stacks.join('\n')}`);
});

test('a very deep stack is cut in the middle, with a marker', async (t) => {
  const source = `class Deep {} var kept;
    function bottom() { kept = new Deep(); }
    function dive(depth) { if (depth) dive(depth - 1); else bottom(); }
    function top() { dive(6000); }`;
  const { stack } = (await track(t, source, 'top()')).only('Deep').trace;
  assert.ok(stack.length < 2000, 'DevTools overflows at about 5,000 frames');
  assert.equal(stack[0], 'bottom');
  assert.ok(stack.includes('top') && stack.includes('(truncated)'));
});

test('the timeline shows growth, then that it was freed', async (t) => {
  const client = await attach(t, ITEMS);
  await client.startTracking({ trackAllocations: false });
  await client.event(MARK);
  const before = timelineObjects(client);
  await client.evaluate('grow(10000)');
  await client.until('the new objects', () => timelineObjects(client) > before + 19000);
  await client.evaluate('items = []');
  await client.until('their bars to turn grey', () => timelineObjects(client) < before + 1000);

  const heap = await client.stopTracking();
  const marks = client.seen(MARK);
  assertNear(marks.at(-1).timestamp, Date.now(), 600_000, 'the last mark, in epoch milliseconds,');
  assert.deepEqual(
    heap.samples.map((sample) => sample.last_assigned_id),
    marks.map((mark) => mark.lastSeenObjectId),
  );
  await client.evaluate('for (const end = Date.now() + 150; Date.now() < end; );');
  assert.equal(client.seen(MARK).length, marks.length, 'no marks after the stop');
});

test("each bar equals the final snapshot's objects in its range of ids", async (t) => {
  const client = await attach(t, ITEMS + CHURN);
  await client.startTracking();
  for (let round = 0; round < 4; round++) {
    await client.evaluate('grow(500); churn(); items = items.filter((item, i) => i % 5)');
    const marks = client.seen(MARK).length;
    await client.until('the next mark', () => client.seen(MARK).length > marks);
  }
  const objects = (await client.stopTracking()).nodes.filter((node) => node.id % 2 === 1 && node.type !== 'synthetic');
  const bars = timelineBars(client);
  const limits = client.seen(MARK).map((mark) => mark.lastSeenObjectId);
  for (let interval = 1; interval < limits.length; interval++) {
    const born = objects.filter(({ id }) => id > limits[interval - 1] && id <= limits[interval]);
    const expected = { count: born.length, size: sum(born.map((node) => node.size)) };
    assert.deepEqual(bars.get(interval) ?? { count: 0, size: 0 }, expected, `interval ${interval}`);
  }
});

test('recording changes no size', async (t) => {
  const source = `${ITEMS}${CHURN}
    function work() { grow(5000); churn(); items.byName = new Map(items.map((item) => [item.label, () => item])); }`;
  async function census(record) {
    const client = await attach(t, source);
    await record(client);
    await client.evaluate('work()');
    const { nodes } = await client.takeSnapshot();
    const { usedSize } = await client.call('Runtime.getHeapUsage');
    return {
      usedSize,
      sizes: nodes
        .filter((node) => node.type !== 'native')
        .map(({ type, size }) => `${type} ${size}`)
        .sort(),
    };
  }
  const recorded = await census(async (client) => {
    await client.startTracking();
    await client.call('HeapProfiler.startSampling', { samplingInterval: 256 });
    await client.startProfiler(100);
  });
  assert.deepEqual(recorded, await census(() => {}));
});
