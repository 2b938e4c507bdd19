// Octane's programs pass their own checks while they are tracked and profiled, and DevTools loads a
// snapshot taken in the middle of each. PORTHOLE_LONG=1 gives each its official run, of many seconds.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import test from 'node:test';
import { DEVTOOLS_PARAMETERS, TAKE_SNAPSHOT, chunkTexts } from '../support/client.mjs';
import { DevTools, openBrowser } from '../support/devtools.mjs';
import { OFFICIAL_RUN, octaneSource } from '../support/octane.mjs';
import { sanitized } from '../support/paths.mjs';
import { CpuProfile, profileUntil } from '../support/profiles.mjs';
import { attach } from '../support/target.mjs';

const LONG = Boolean(process.env.PORTHOLE_LONG);

/** `holds` is a class that is alive in mid-run. NavierStokes checks its result on the 15th run. */
const PROGRAMS = {
  richards: { holds: 'TaskControlBlock' },
  deltablue: { holds: 'Planner' },
  crypto: { holds: 'BigInteger' },
  raytrace: { holds: 'Benchmark' },
  'earley-boyer': { holds: 'sc_Pair', heavy: true },
  regexp: { holds: 'RegExpBenchmark', heavy: true },
  splay: { holds: 'SplayTree', heavy: true },
  'navier-stokes': { holds: 'FluidField', runs: 15, heavy: true },
  box2d: { holds: 'Benchmark', heavy: true },
  typescript: { holds: 'Benchmark', heavy: true },
};

// The snapshot's request is sent once the first run has begun, and the runs go on until it is answered.
const SHORT_RUN = `var snapshotTaken = false;
function shortRun(runs) {
  BenchmarkSuite.ResetRNG();
  for (const benchmark of BenchmarkSuite.suites[0].benchmarks) {
    benchmark.Setup();
    console.log('running');
    for (let done = 0; done < runs || !snapshotTaken; done++) benchmark.run();
    // Some programs drop their input here, and the official run still needs it.
    if (!${LONG}) benchmark.TearDown();
  }
}`;

test('Octane', async (t) => {
  const viewer = await attach(t);
  const devtools = await DevTools.open(await openBrowser(t), viewer.target);

  for (const [program, { holds, runs = 1, heavy }] of Object.entries(PROGRAMS)) {
    await t.test(program, { skip: heavy && sanitized && 'takes minutes under a sanitizer' }, async (t) => {
      const client = await attach(t, octaneSource(program) + SHORT_RUN);
      const { target } = client;
      await client.startTracking();
      await client.startProfiler();
      const run = `shortRun(${runs}); ${LONG ? OFFICIAL_RUN : ''}`;
      await client.evaluate(`setTimeout(() => { ${run} console.log('passed'); }), 0`);

      await target.prints(/running/);
      const snapshot = client.request(TAKE_SNAPSHOT, DEVTOOLS_PARAMETERS);
      await client.evaluate('snapshotTaken = true');
      writeFileSync(target.path(`${program}.heapsnapshot`), chunkTexts((await snapshot).chunks).join(''));
      await target.until('its checks to pass', () => /passed/.test(target.stdout) || /Waiting for/.test(target.stderr));
      assert.match(target.stdout, /passed/, target.stderr);
      assert.ok((await CpuProfile.stop(client)).count(/shortRun/) > 0);
      const traces = [...(await client.stopTracking()).traces.values()];
      assert.ok(traces.some(({ stack, count }) => count > 0 && stack.includes('shortRun')));

      await devtools.load(target.path(`${program}.heapsnapshot`));
      await devtools.filter(holds);
      await devtools.press('Clear all profiles');
    });
  }
});

/** Each sampled function with its caller, the hottest first. */
function hottestPaths({ stacks }) {
  const hits = new Map();
  for (const stack of stacks.filter((each) => !each.startsWith('('))) {
    const path = stack.split(' < ', 2).join(' < ');
    hits.set(path, (hits.get(path) ?? 0) + 1);
  }
  return [...hits.keys()].sort((a, b) => hits.get(b) - hits.get(a));
}

test("crypto's hottest paths are those that V8 finds", { skip: sanitized && 'judges shares of time' }, async (t) => {
  const client = await attach(t, `${octaneSource('crypto')} encrypt();`);
  // The official run gives the two halves equal time.
  await client.evaluate(`function both() {
    const started = performance.now();
    decrypt();
    for (const end = 2 * performance.now() - started; performance.now() < end; ) encrypt();
  }`);
  const expected = ['am3 < montReduce', 'am3 < bnpSquareTo', 'am3 < bnpMultiplyTo'];
  const settled = (profile) => assert.deepEqual(hottestPaths(profile).slice(0, 3), expected);
  await profileUntil(client, 'both()', { pattern: /^am3/, wanted: 2000, settled });
});
