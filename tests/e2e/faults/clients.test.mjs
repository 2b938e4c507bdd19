// Clients that stall, vanish, flood or frame their messages oddly.
import assert from 'node:assert/strict';
import test from 'node:test';
import { STOP_TRACKING, TAKE_SNAPSHOT, chunkTexts } from '../support/client.mjs';
import { sanitized } from '../support/paths.mjs';
import { BALLAST, ITEMS } from '../support/scripts.mjs';
import { Snapshot } from '../support/snapshot.mjs';
import { attach } from '../support/target.mjs';

const BUSY = `${ITEMS} var turns = 0; var timer = setInterval(() => { turns++; items = []; grow(50); }, 2);`;

const RECORDINGS = {
  snapshot: [TAKE_SNAPSHOT],
  timeline: ['HeapProfiler.startTrackingHeapObjects', STOP_TRACKING],
  sampling: ['HeapProfiler.startSampling', 'HeapProfiler.getSamplingProfile', 'HeapProfiler.stopSampling'],
  cpu: ['Profiler.enable', 'Profiler.start', 'Profiler.stop'],
  coverage: ['Profiler.enable', 'Profiler.startPreciseCoverage', 'Profiler.takePreciseCoverage'],
};
const PARAMETERS = { trackAllocations: true, reportProgress: true, samplingInterval: 64 };

const MISHAPS = {
  vanishes: (client) => client.vanish(),
  stalls: (client) => client.socket.pause(),
  floods(client, method) {
    client.socket.pause();
    for (let i = 0; i < 40; i++) client.request(method, PARAMETERS);
  },
};

async function assertScriptRuns(witness) {
  const before = await witness.evaluate('turns');
  await witness.until('the script to go on', async () => (await witness.evaluate('turns')) > before + 2);
}

/** Asks for a snapshot, and stops reading once it has begun to arrive. */
function stallInSnapshot(client) {
  const stalled = new Promise((resolve) => {
    client.socket.once('message', () => resolve(client.socket.pause()));
  });
  const reply = client.request(TAKE_SNAPSHOT);
  return stalled.then(() => ({ reply }));
}

for (const [mishap, happen] of Object.entries(MISHAPS)) {
  test(`a client that ${mishap}, at any stage of any recording, harms no other`, async (t) => {
    const witness = await attach(t, BUSY);
    await witness.startTracking();
    for (const steps of Object.values(RECORDINGS)) {
      for (const [stage, method] of steps.entries()) {
        const client = await witness.target.connect();
        for (const earlier of steps.slice(0, stage)) await client.call(earlier, PARAMETERS);
        client.request(method, PARAMETERS);
        happen(client, method);
        await assertScriptRuns(witness);
        client.vanish();
      }
    }
    assert.ok((await witness.stopTracking()).instances('Item').every((item) => item.trace.stack.includes('grow')));
  });
}

test('a stalled snapshot blocks nobody, and is whole when the client reads on', async (t) => {
  const witness = await attach(t, BUSY + BALLAST);
  const slow = await witness.target.connect();
  const { reply } = await stallInSnapshot(slow);
  await witness.evaluate('ballast = null; gc()');
  await assertScriptRuns(witness);
  assert.ok((await witness.takeSnapshot()).header.node_count < 24000);
  slow.socket.resume();
  assert.ok(Snapshot.fromTexts(chunkTexts((await reply).chunks)).header.node_count > 24000);
});

test(
  'a client that leaves mid-snapshot takes its capture with it',
  { skip: sanitized && 'measures memory' },
  async (t) => {
    const witness = await attach(t, BALLAST);
    const resident = () => witness.target.procStatus('VmRSS');
    await witness.takeSnapshot();
    const before = resident();
    for (let round = 0; round < 20; round++) {
      const client = await witness.target.connect();
      await stallInSnapshot(client);
      client.vanish();
    }
    await witness.until('memory to return', () => resident() < before + 30_000);
  },
);

for (const [name, end] of Object.entries({
  'is terminated': (witness) => witness.target.process.kill('SIGTERM'),
  'exits, and its stalled client then leaves': async (witness, slow) => {
    await witness.evaluate('setTimeout(() => process.exit(0)), 0');
    await witness.target.reports(/Waiting for the debugger/);
    await witness.close();
    slow.vanish();
  },
})) {
  test(`in mid-stream, the VM ${name}`, async (t) => {
    const witness = await attach(t, BUSY + BALLAST, { flags: ['--cpu-prof'] });
    const slow = await witness.target.connect();
    await slow.startProfiler();
    await witness.startTracking();
    await stallInSnapshot(slow);
    await end(witness, slow);
    const { code, signal } = await witness.target.exited();
    assert.ok(code === 0 || signal === 'SIGTERM', `ended with ${signal ?? code}`);
    assert.equal(witness.target.list('.cpuprofile').length, 1);
  });
}

test('pings and fragments are served, even when a fragment splits a character', async (t) => {
  const client = await attach(t);
  const pong = new Promise((resolve) => client.socket.once('pong', resolve));
  const request = Buffer.from('{"id":900,"method":"Runtime.evaluate","params":{"expression":"\'😀\'"}}');
  const cut = request.indexOf('😀') + 2;
  client.socket.send(request.subarray(0, cut), { binary: false, fin: false });
  client.socket.ping('still there?');
  client.socket.send(request.subarray(cut), { binary: false });
  assert.equal(String(await pong), 'still there?');
  assert.equal((await client.until('the reply', () => client.strays[0])).result.result.value, '😀');
});

test('lone surrogates pass both ways', async (t) => {
  const client = await attach(t);
  assert.deepEqual(await client.evaluate('["\ud800", "a\udc00".charCodeAt(1)]'), ['\ud800', 0xdc00]);
});

test('invalid UTF-8 or a binary frame ends no session but its own', async (t) => {
  const witness = await attach(t);
  const garbled = await witness.target.connect();
  garbled.socket.send(Buffer.from([0x22, 0xff, 0x22]), { binary: false });
  assert.equal((await garbled.closed).code, 1007);

  const binary = await witness.target.connect();
  binary.socket.send(Buffer.from([0xff, 0x00, 0xfe]));
  await binary.until(
    'an error or the end',
    () => binary.strays[0]?.error ?? binary.socket.readyState === binary.socket.CLOSED,
  );
  assert.equal(await witness.evaluate('1 + 1'), 2);
});
