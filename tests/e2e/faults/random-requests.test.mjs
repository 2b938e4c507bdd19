// Several clients send seeded random requests while a script allocates and every allocation collects.
// PORTHOLE_SEED tries another sequence.
import assert from 'node:assert/strict';
import test from 'node:test';
import { STOP_TRACKING, TAKE_SNAPSHOT, chunkTexts } from '../support/client.mjs';
import { sanitized } from '../support/paths.mjs';
import { CpuProfile } from '../support/profiles.mjs';
import { Random } from '../support/random.mjs';
import { Snapshot } from '../support/snapshot.mjs';
import { attach } from '../support/target.mjs';

const SEED = Number(process.env.PORTHOLE_SEED ?? 1);
const CLIENTS = 4;
const BATCHES = sanitized ? 25 : 200;

const SOURCE = `class Anchor {} var anchor = new Anchor(), pool = [], notes = new WeakMap(), turn = 0;
  function* numbers() { for (let n = 0; ; n++) yield { n }; }
  const source = numbers();
  function step() {
    const made = { value: source.next().value, text: 'turn ' + turn, bytes: new Uint8Array(turn % 50) };
    notes.set(made, () => made);
    return (pool[turn++ % 16] = made);
  }
  setInterval(step, 5);`;

const EXPRESSIONS = [
  'step()',
  'pool',
  'anchor',
  'notes',
  'source',
  'null.x',
  'Promise.resolve(step())',
  'console.log(step())',
  'console.profile("p")',
  'console.profileEnd("p")',
  'pool.length = 3',
  'gc()',
  '$0',
];

/** For each method, makes valid parameters. `known` has the remote objects and heap ids seen so far. */
function requestMakers(random, known) {
  const none = () => ({});
  const remote = () => ({ objectId: random.pick(known.objects) });
  const snapshot = () => ({
    reportProgress: random.flag(),
    captureNumericValue: random.flag(),
    exposeInternals: random.flag(),
    redact: random.flag(),
  });
  const evaluate = () => ({
    expression: random.pick(EXPRESSIONS),
    objectGroup: random.pick(['a', 'b']),
    generatePreview: random.flag(),
    awaitPromise: random.flag(),
    includeCommandLineAPI: true,
    throwOnSideEffect: random.below(4) === 0,
  });
  return [
    [TAKE_SNAPSHOT, snapshot],
    [STOP_TRACKING, snapshot],
    ['HeapProfiler.startTrackingHeapObjects', () => ({ trackAllocations: random.flag() })],
    [
      'HeapProfiler.startSampling',
      () => ({ samplingInterval: 1 + random.below(500), includeObjectsCollectedByMajorGC: random.flag() }),
    ],
    ['HeapProfiler.getObjectByHeapObjectId', () => ({ objectId: random.pick(known.heapIds), objectGroup: 'a' })],
    ['HeapProfiler.addInspectedHeapObject', () => ({ heapObjectId: random.pick(known.heapIds) })],
    ['HeapProfiler.getHeapObjectId', remote],
    ['Profiler.setSamplingInterval', () => ({ interval: 100 + random.below(2000) })],
    ['Profiler.startPreciseCoverage', () => ({ callCount: random.flag() })],
    ['Runtime.getProperties', () => ({ ...remote(), ownProperties: true, generatePreview: random.flag() })],
    ['Runtime.callFunctionOn', () => ({ ...remote(), functionDeclaration: 'function () { return [this, step()]; }' })],
    ['Runtime.queryObjects', () => ({ prototypeObjectId: random.pick(known.objects) })],
    ['Runtime.releaseObject', remote],
    ['Runtime.releaseObjectGroup', () => ({ objectGroup: random.pick(['a', 'b']) })],
    ...Array(4).fill(['Runtime.evaluate', evaluate]),
    ...Object.entries({
      HeapProfiler: ['enable', 'disable', 'collectGarbage', 'getSamplingProfile', 'stopSampling'],
      Profiler: [
        'enable',
        'enable',
        'disable',
        'start',
        'stop',
        'takePreciseCoverage',
        'stopPreciseCoverage',
        'getBestEffortCoverage',
      ],
      Runtime: ['enable', 'disable', 'getHeapUsage', 'discardConsoleEntries'],
      Debugger: ['enable', 'disable'],
    }).flatMap(([domain, names]) => names.map((name) => [`${domain}.${name}`, none])),
  ];
}

/** Returns how many snapshots it checked. */
async function exercise(target, random) {
  const known = { objects: ['none yet'], heapIds: ['1'] };
  const makers = requestMakers(random, known);
  let snapshots = 0;
  let client = await target.connect();

  async function send([method, makeParams]) {
    const { result, error, chunks } = await client.request(method, makeParams());
    if (error) return assert.equal(error.code, -32000, `${method}: ${error.message}`);
    if (result.result?.objectId) known.objects = [...known.objects.slice(-5), result.result.objectId];
    if (method === 'Profiler.stop') new CpuProfile(result.profile);
    if (!chunks) return;
    const heap = Snapshot.fromTexts(chunkTexts(chunks));
    const count = heap.header.node_count;
    known.heapIds = [heap.only('Anchor'), heap.node(count - 1), heap.node(count >> 1)].map(({ id }) => String(id));
    snapshots++;
  }

  for (let batch = 0; batch < BATCHES; batch++) {
    await Promise.all(Array.from({ length: 1 + random.below(3) }, () => send(random.pick(makers))));
    if (batch === BATCHES - 1 || random.below(40) === 0) {
      await client.call('Runtime.getHeapUsage');
      assert.deepEqual([client.strays, client.chunks], [[], []], 'no second reply, and no chunk without one');
      client.vanish();
      client = await target.connect();
    }
  }
  return snapshots;
}

test(`every request gets one reply, and every snapshot is well formed (seed ${SEED})`, async (t) => {
  const witness = await attach(t, SOURCE, { flags: ['--gc-stress'] });
  const { id } = (await witness.takeSnapshot()).only('Anchor');
  const randoms = Array.from({ length: CLIENTS }, (_, index) => new Random(SEED * CLIENTS + index));
  const snapshots = await Promise.all(randoms.map((random) => exercise(witness.target, random)));
  assert.ok(snapshots.some((count) => count > 0));
  assert.equal((await witness.takeSnapshot()).only('Anchor').id, id);
});
