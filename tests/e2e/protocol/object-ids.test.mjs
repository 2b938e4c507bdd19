// Object ids: they follow an object for life, are never reused, and convert to remote objects.
import assert from 'node:assert/strict';
import test from 'node:test';
import { CHURN, ITEMS } from '../support/scripts.mjs';
import { attach } from '../support/target.mjs';

const idsByLabel = (heap) => new Map(heap.instances('Item').map((item) => [item.follow('label').name, item.id]));

test('ids are odd, and survive collections, compaction and recordings', async (t) => {
  const client = await attach(t, ITEMS + CHURN);
  await client.evaluate('grow(3000)');
  const before = idsByLabel(await client.takeSnapshot());
  assert.ok([...before.values()].every((id) => id % 2 === 1));

  await client.startTracking();
  await client.evaluate('items = items.filter((item) => item.serial % 3 === 1); items.shift(); churn()');
  await client.stopTracking();
  await client.evaluate('churn()');
  await client.call('HeapProfiler.collectGarbage');
  const after = idsByLabel(await client.takeSnapshot());
  assert.equal(after.size, 999);
  for (const [label, id] of after) assert.equal(id, before.get(label), label);
});

test('an object at a reused address gets a new, higher id', async (t) => {
  const client = await attach(t, ITEMS);
  let highest = 0;
  for (let round = 0; round < 4; round++) {
    await client.evaluate('items = []; gc(); grow(3000)');
    const ids = [...idsByLabel(await client.takeSnapshot()).values()];
    assert.ok(Math.min(...ids) > highest, `round ${round}`);
    highest = Math.max(...ids);
  }
});

test('ids and remote objects convert both ways until the object dies', async (t) => {
  const client = await attach(t, ITEMS + CHURN);
  await client.evaluate('grow(1)');
  const unseen = await client.remote('items[0]', { objectGroup: 'look' });
  const idOf = async ({ objectId }) =>
    (await client.call('HeapProfiler.getHeapObjectId', { objectId })).heapSnapshotObjectId;
  assert.equal(await idOf(unseen), '0');

  const id = String((await client.takeSnapshot()).only('Item').id);
  await client.evaluate('churn()');
  const lookUp = () => client.call('HeapProfiler.getObjectByHeapObjectId', { objectId: id, objectGroup: 'look' });
  const { result } = await lookUp();
  assert.deepEqual([result.className, await idOf(result), await idOf(unseen)], ['Item', id, id]);

  await client.evaluate('items = []');
  assert.equal((await client.takeSnapshot()).count('Item'), 1, 'the object group holds it');
  await client.call('Runtime.releaseObjectGroup', { objectGroup: 'look' });
  await client.call('HeapProfiler.collectGarbage');
  await assert.rejects(lookUp(), /Object is not available/);
});

test('the selected object is $0', async (t) => {
  const client = await attach(t, `${ITEMS} grow(2);`);
  const ids = idsByLabel(await client.takeSnapshot());
  for (const label of ['item-0', 'item-1']) {
    await client.call('HeapProfiler.addInspectedHeapObject', { heapObjectId: String(ids.get(label)) });
  }
  assert.deepEqual(await client.evaluate('[$0.label, $1.label]', { includeCommandLineAPI: true }), [
    'item-1',
    'item-0',
  ]);
  assert.equal(await client.evaluate('typeof $0'), 'undefined');
});

test('every id in a snapshot either resolves or is refused', async (t) => {
  const client = await attach(
    t,
    `${ITEMS} grow(2); var kinds = [new Map([[1, 2]]), /a/, new Uint8Array(8), Symbol()];`,
  );
  const { nodes } = await client.takeSnapshot({ captureNumericValue: true, exposeInternals: true });
  const samples = new Map(
    nodes.map((node) => [node.type === 'string' ? node.type : `${node.type} ${node.name}`, node]),
  );
  for (const node of samples.values()) {
    const { result, error } = await client.request('HeapProfiler.getObjectByHeapObjectId', {
      objectId: String(node.id),
    });
    if (error) assert.equal(error.code, -32000, node.name);
    const { objectId, type } = result?.result ?? {};
    if (objectId && type !== 'symbol') await client.call('Runtime.getProperties', { objectId, generatePreview: true });
  }
});

test('collectGarbage replies after the collection', async (t) => {
  const client = await attach(t, 'var ref = new WeakRef({});');
  await client.call('HeapProfiler.collectGarbage');
  assert.equal(await client.evaluate('ref.deref()'), undefined);
});
