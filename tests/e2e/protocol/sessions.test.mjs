// Several clients at once, and a program that waits for them.
import assert from 'node:assert/strict';
import test from 'node:test';
import { CpuProfile, sampledBytesUnder } from '../support/profiles.mjs';
import { ITEMS, SPIN } from '../support/scripts.mjs';
import { INSPECT_WAIT, attach, launch } from '../support/target.mjs';

async function twoClients(t, source) {
  const first = await attach(t, source);
  return [first, await first.target.connect()];
}

test('each timeline has stacks for its own span only', async (t) => {
  const [early, late] = await twoClients(t, ITEMS);
  const tracked = (heap) => heap.instances('Item').filter((item) => item.trace).length;
  await early.startTracking();
  await early.evaluate('grow(1)');
  await late.startTracking();
  await early.evaluate('grow(10)');
  assert.equal(tracked(await early.stopTracking()), 11);
  await early.close();
  await late.evaluate('grow(100)');
  assert.equal(tracked(await late.stopTracking()), 110);
});

test("one client's disable leaves the other's ids and sampling alone", async (t) => {
  const [staying, leaving] = await twoClients(t, `${ITEMS} grow(1);`);
  const { id } = (await staying.takeSnapshot()).only('Item');
  assert.equal((await leaving.takeSnapshot()).only('Item').id, id);
  await staying.call('HeapProfiler.startSampling', { samplingInterval: 256 });
  await assert.rejects(leaving.call('HeapProfiler.stopSampling'), { code: -32000 });
  await leaving.call('HeapProfiler.disable');

  assert.equal((await staying.takeSnapshot()).only('Item').id, id);
  await staying.evaluate('grow(2000)');
  assert.ok(sampledBytesUnder((await staying.call('HeapProfiler.stopSampling')).profile.head, 'grow') > 0);
});

test('two CPU profiles keep their own intervals', async (t) => {
  const [fine, coarse] = await twoClients(t, SPIN);
  await coarse.startProfiler(20_000);
  await fine.startProfiler(200);
  await fine.evaluate('spinFor(300)');
  const [many, few] = [await CpuProfile.stop(fine), await CpuProfile.stop(coarse)];
  assert.ok(few.samples.length <= (few.endTime - few.startTime) / 20_000 + 2);
  assert.ok(many.count(/spinFor/) > few.count(/spinFor/));
});

test("a client's objects are its own, and are released when it leaves", async (t) => {
  const [owner, other] = await twoClients(t, 'class Held {}');
  const { objectId } = await owner.remote('new Held()');
  await assert.rejects(other.call('Runtime.getProperties', { objectId }), { code: -32000 });
  assert.equal((await other.takeSnapshot()).count('Held'), 1);
  owner.vanish();
  await other.until('the release', async () => (await other.takeSnapshot()).count('Held') === 0);
});

for (const flag of [INSPECT_WAIT, '--inspect-brk=127.0.0.1:0']) {
  test(`${flag}: the script starts when told to, and its end waits for the client`, async (t) => {
    const target = launch(t, `${ITEMS} grow(5); console.log('ran');`, { flags: [flag] });
    const client = await target.connect();
    await client.startTracking();
    await client.startProfiler();
    assert.equal(await client.evaluate('typeof grow'), 'undefined');
    await client.call('Runtime.runIfWaitingForDebugger');
    await target.reports(/Waiting for the debugger to disconnect/);

    await CpuProfile.stop(client);
    assert.equal((await client.stopTracking()).instances('Item').filter((item) => item.trace).length, 5);
    await client.close();
    assert.deepEqual([(await target.exited()).code, target.stdout], [0, 'ran\n']);
    assert.equal(/breakpoint/i.test(target.stderr), flag.includes('brk'));
  });
}

test('with no client, --inspect does not keep a program alive', async (t) => {
  const target = launch(t, 'process.exit(3);', { flags: ['--inspect=127.0.0.1:0'] });
  assert.equal((await target.exited()).code, 3);
});
