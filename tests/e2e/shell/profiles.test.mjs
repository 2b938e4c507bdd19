// What the profiles say of things that demovm keeps in a way of its own.
import assert from 'node:assert/strict';
import test from 'node:test';
import { assertNear, sampledBytesUnder, sum, timelineBars } from '../support/profiles.mjs';
import { lineOf } from '../support/scripts.mjs';
import { attach, launch } from '../support/target.mjs';

const MEGABYTE = 1 << 20;
const BUFFERS = `var kept = [], doomed = [];
  function leak() {
    kept.push(new Uint8Array(${MEGABYTE}));
  }
  function diesOld() { doomed.push(new ArrayBuffer(${MEGABYTE})); }
  function diesYoung() { new Float64Array(${MEGABYTE / 8}); }
  function work() {
    for (let i = 0; i < 20; i++) { diesYoung(); leak(); diesOld(); gc(); }
    doomed = [];
  }`;

test("a sampling profile has buffers' bytes for as long as they live", async (t) => {
  const client = await attach(t, BUFFERS);
  for (const [options, expected] of [
    [{}, [20, 0, 0]],
    [{ includeObjectsCollectedByMajorGC: true }, [20, 20, 0]],
    [{ includeObjectsCollectedByMinorGC: true }, [20, 0, 20]],
  ]) {
    await client.call('HeapProfiler.startSampling', { samplingInterval: 1024, ...options });
    await client.evaluate('work()');
    const { head } = (await client.call('HeapProfiler.stopSampling')).profile;
    const megabytes = ['leak', 'diesOld', 'diesYoung'].map((name) => sampledBytesUnder(head, name) / MEGABYTE);
    assert.deepEqual(megabytes.map(Math.round), expected, JSON.stringify(options));
  }
});

test("a buffer's bytes have a stack, a bar in the timeline and a lasting id", async (t) => {
  const client = await attach(t, BUFFERS);
  const stores = (heap) => heap.instances('system / JSArrayBufferData', 'native');
  await client.call('HeapProfiler.enable');
  await client.startTracking();
  await client.evaluate('work()');
  const tracked = stores(await client.stopTracking());

  assert.equal(tracked.length, 20);
  for (const { trace } of tracked) assert.deepEqual([trace.line, ...trace.stack.slice(0, 2)], [lineOf(BUFFERS, 'kept.push'), 'leak', 'work']);
  const bars = [...timelineBars(client).values()];
  assertNear(sum(bars.map((bar) => bar.size)) / MEGABYTE, 20, 1, 'megabytes in the timeline');
  const ids = (nodes) => nodes.map(({ id }) => id);
  assert.deepEqual(ids(stores(await client.takeSnapshot())), ids(tracked));
});

test('an instance keeps its class, whatever becomes of it or of its constructor', async (t) => {
  const client = await attach(
    t,
    `function Parent() {}
    function Child() {}
    Child.prototype = new Parent();
    class Base {}
    class Derived extends Base {}
    var orphan = (() => { function Gone() {} Gone.prototype = { constructor: Base }; return new Gone(); })();
    var heirs = [new Child(), Object.create(Parent.prototype), new WeakSet()].map((each) => Object.create(each));`,
  );
  const heap = await client.takeSnapshot();
  const counts = ['Gone', 'Base', 'Derived'].map((name) => heap.count(name));
  assert.deepEqual(counts, [1, 0, 0]);
  assert.equal(heap.count('Gone', 'closure'), 0, 'an instance does not keep its constructor alive');
  for (const [expression, name] of [
    ['orphan', 'Gone'],
    ['Child.prototype', 'Parent'],
    ['heirs[0].__proto__', 'Child'],
    ['heirs[1].__proto__', 'Object'],
    ['heirs[2].__proto__', 'WeakSet'],
    ['Derived.prototype', 'Object'],
  ]) {
    const { className, objectId } = await client.remote(expression);
    const { heapSnapshotObjectId } = await client.call('HeapProfiler.getHeapObjectId', { objectId });
    const node = heap.nodes.find(({ id }) => id === Number(heapSnapshotObjectId));
    assert.deepEqual([className, node.name], [name, name], expression);
  }
});

test('a bound function is named by a target that is near', async (t) => {
  const client = await attach(t, 'var last = function target() {}; for (let i = 0; i < 100; i++) last = last.bind();');
  const heap = await client.takeSnapshot();
  assert.deepEqual([heap.count('bound target', 'closure'), heap.count('bound', 'closure')], [8, 92]);
});

test('after an uncaught error, the allocation profile has what the frames held', async (t) => {
  const source = (ending) => `
    function fill() { return Array.from({ length: 1e5 }, () => 0); }
    function hoard() { const held = fill(); null.x; }
    ${ending}`;
  for (const [ending, isHeld] of [
    ['hoard()', true],
    ['setTimeout(() => [0].forEach(hoard))', true],
    ['try { for (const each of new Set([0])) hoard(); } finally { console.log("cleaned up"); }', true],
    ['for (const held of [fill()]) throw 1', true],
    ['try { hoard(); } catch {}', false],
    ['try { hoard(); } catch {} throw 1', false],
  ]) {
    const target = launch(t, source(ending), { flags: ['--heap-prof', '--heap-prof-interval=16384'] });
    await target.exited();
    const { head } = JSON.parse(target.read(target.list('.heapprofile')[0]));
    assert.equal(sampledBytesUnder(head, 'fill') > 4e5, isHeld, ending);
  }
});
