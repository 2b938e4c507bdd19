// Many clients come, record and go, and the VM ends up as it began.
import assert from 'node:assert/strict';
import test from 'node:test';
import { STOP_TRACKING, TAKE_SNAPSHOT } from '../support/client.mjs';
import { sanitized } from '../support/paths.mjs';
import { ITEMS } from '../support/scripts.mjs';
import { attach } from '../support/target.mjs';

const CLIENTS = 20;
const ROUNDS = sanitized ? 100 : 1000;
const SLACK_KIB = 4096;

/** Half of these leave their recording running. */
const VISITS = [
  (client) => client.request(TAKE_SNAPSHOT),
  (client) => client.startTracking().then(() => client.request(STOP_TRACKING)),
  (client) => client.startProfiler().then(() => client.request('Profiler.stop')),
  (client) => client.request('HeapProfiler.startTrackingHeapObjects', { trackAllocations: true }),
  (client) => client.startProfiler(100).then(() => client.request('Runtime.enable')),
  (client) => client.request('HeapProfiler.startSampling', { samplingInterval: 64 }),
];

async function visit(target, round) {
  const client = await target.connect();
  const { error } = await VISITS[round % VISITS.length](client);
  // Twenty clients at once may meet the limit on waiting snapshots.
  assert.ok(!error || /too many/i.test(error.message), error?.message);
  await client.remote('items = [], grow(100), items');
  if (round % 5 === 0) client.vanish();
  else await client.close();
}

async function crowd(target, rounds) {
  let next = 0;
  const keepVisiting = async () => {
    while (next < rounds) await visit(target, next++);
  };
  await Promise.all(Array.from({ length: CLIENTS }, keepVisiting));
}

test(`${ROUNDS} visits by ${CLIENTS} clients leave memory, threads and descriptors level`, async (t) => {
  const witness = await attach(t, ITEMS);
  const { target } = witness;
  const held = () =>
    JSON.stringify({ threads: target.procStatus('Threads'), descriptors: target.descriptors().length });
  // The agent's timer thread starts when it is first needed, and stays.
  await witness.startTracking();
  await witness.call('HeapProfiler.disable');
  const atStart = held();
  async function settle() {
    await witness.until(`threads and descriptors to return to ${atStart}`, () => held() === atStart);
    await witness.call('HeapProfiler.collectGarbage');
    return { ...(await witness.call('Runtime.getHeapUsage')), resident: target.procStatus('RssAnon') };
  }

  // The first visits fill the nursery and the allocator's free lists.
  await crowd(target, ROUNDS / 2);
  const before = await settle();
  await crowd(target, ROUNDS);
  const after = await settle();
  t.diagnostic(`resident ${before.resident} -> ${after.resident} KiB, heap ${before.usedSize} -> ${after.usedSize} B`);
  assert.ok(after.usedSize < before.usedSize + 16_384, 'the heap has grown');
  // A sanitizer keeps freed memory, but reports leaks itself at a clean exit.
  if (!sanitized) assert.ok(after.resident < before.resident + SLACK_KIB, 'the process has grown');
  await witness.evaluate('setTimeout(() => process.exit(0)), 0');
  await witness.close();
  assert.equal((await target.exited()).code, 0);
});
