// The example host in C gets every kind of profile, and the checking mode finds no fault in it.
import assert from 'node:assert/strict';
import test from 'node:test';
import { build } from '../support/paths.mjs';
import { CpuProfile, sampledBytesUnder, timelineObjects } from '../support/profiles.mjs';
import { start } from '../support/target.mjs';

const HOST = `${build}/bin/example-c-host`;

test('over the protocol', async (t) => {
  const target = start(t, [HOST, '127.0.0.1:0']);
  const client = await target.connect();
  await client.startProfiler();
  await client.call('HeapProfiler.startSampling', { samplingInterval: 1 });
  await client.startTracking();
  const first = (await client.takeSnapshot()).count('Order');
  await client.until('three more orders', async () => (await client.takeSnapshot()).count('Order') >= first + 3);
  await client.until('a bar', () => timelineObjects(client) > 0);

  const timeline = await client.stopTracking();
  assert.deepEqual(timeline.only('(globals)').follow('orders').trace.stack, ['take_order', '(root)']);
  const alive = timeline.reachable();
  assert.ok(timeline.instances('Order').every((order) => alive.has(order)), 'the drafts are gone');
  const { profile } = await client.call('HeapProfiler.stopSampling');
  assert.ok(sampledBytesUnder(profile.head, 'take_order') >= 3 * 24);
  assert.ok((await CpuProfile.stop(client)).count(/^audit < take_order/) > 0);
  await assert.rejects(client.evaluate('1'), /no access to evaluation/);
  assert.doesNotMatch(target.stderr, /host check/);
});

test('an address that cannot be used is a plain error', async (t) => {
  const target = start(t, [HOST, '127.0.0.1:99999']);
  assert.deepEqual(await target.exited(), { code: 1, signal: null });
  assert.match(target.stderr, /99999/);
});
