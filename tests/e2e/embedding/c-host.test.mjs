// The example host in C gets every kind of profile, and the checking mode finds no fault in it.
import assert from 'node:assert/strict';
import test from 'node:test';
import { build } from '../support/paths.mjs';
import { CpuProfile, sampledBytesUnder, timelineObjects } from '../support/profiles.mjs';
import { Snapshot } from '../support/snapshot.mjs';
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
  assert.equal(timeline.count('Receipt'), 0);
  const { profile } = await client.call('HeapProfiler.stopSampling');
  assert.ok(sampledBytesUnder(profile.head, 'take_order') >= 3 * 16);
  assert.ok((await CpuProfile.stop(client)).count(/^audit < take_order/) > 0);
  await assert.rejects(client.evaluate('1'), /no access to evaluation/);
  assert.doesNotMatch(target.stderr, /host check/);
});

test('with no server', async (t) => {
  const target = start(t, [HOST, '--files']);
  assert.deepEqual(await target.exited(), { code: 0, signal: null });
  assert.equal(target.stderr, '');
  assert.equal(Snapshot.fromFile(target.path('c-host.heapsnapshot')).count('Order'), 20);
  assert.ok(new CpuProfile(JSON.parse(target.read('c-host.cpuprofile'))).count(/^audit < take_order/) > 0);
});
