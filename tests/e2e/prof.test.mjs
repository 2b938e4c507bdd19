// demovm --prof.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { root } from './support/paths.mjs';
import { CpuProfile } from './support/profiles.mjs';
import { STAY, attach, launch } from './support/target.mjs';
import { assertAgreesWithNode, logsTicks, tickReport, ticks } from './support/ticks.mjs';

const FAST = ['--prof', '--logfile=v8.log', '--prof-sampling-interval=200'];
const octane = (name) => readFileSync(resolve(root, 'node_modules/benchmark-octane/lib/octane', name), 'utf8');
const CRYPTO = `${octane('base.js')}${octane('crypto.js')}\nBenchmarkSuite.ResetRNG(); for (;;) { encrypt(); decrypt(); }`;

async function end(target, signal) {
  target.process.kill(signal);
  await target.exited();
}

test("Node's processor reads a log of Octane's crypto, left by SIGKILL, as ours does", async (t) => {
  const target = launch(t, CRYPTO, { flags: FAST });
  await target.until('ticks in am3', () => existsSync(target.path('v8.log')) && target.read('v8.log').includes(',am3 '));
  await logsTicks(target, 'v8.log', 3000);
  await end(target, 'SIGKILL');

  const { theirs } = await assertAgreesWithNode(target.path('v8.log'));
  assert.equal(theirs.unaccounted, 0);
  assert.match((await ticks(target.path('v8.log'))).stdout, /% {2}am3 main\.js:\d+ <- montReduce main\.js:\d+\n/);
});

test('a .gz log is a quarter of the size at most, and is whole after SIGKILL', async (t) => {
  const target = launch(t, CRYPTO, { flags: ['--prof', '--logfile=logs/v8.log.gz'] });
  const path = target.path('logs/v8.log.gz');
  await target.until('a long log', () => existsSync(path) && readFileSync(path).length > 8000);
  await end(target, 'SIGKILL');
  const compressed = readFileSync(path);
  assert.ok(compressed.length < gunzipSync(compressed).length / 4);
  assert.equal((await tickReport(path)).problem_count, 0);
});

test('an idle program keeps its log up to date', async (t) => {
  const target = launch(t, 'setTimeout(() => {}, 1e9);', { flags: ['--prof', '--logfile=v8.log', '--prof-sampling-interval=50000'] });
  await logsTicks(target, 'v8.log', 5);
  await end(target, 'SIGKILL');
  assert.ok((await tickReport(target.path('v8.log'))).states.idle > 0);
});

test('the log has a name of its own, and is written however the program ends', async (t) => {
  for (const ending of ['', 'process.exit(3);', 'throw new Error();']) {
    const target = launch(t, ending, { flags: ['--prof', '--log-producers'] });
    await target.exited();
    assert.deepEqual(target.list('.log'), [`isolate-${target.process.pid}-v8.log`]);
    assert.match(target.read(target.list('.log')[0]), /\nproducers-end\n/);
  }
});

test('--log-producers shows who made the objects that are alive', async (t) => {
  const source = `
    const kept = [];
    function make() { return new Array(100).fill(0); }
    function leak() { kept.push(make()); }
    function churn() { make(); }
    for (let i = 0; i < 2000; i++) { leak(); churn(); }`;
  const target = launch(t, source + STAY, { flags: [...FAST, '--log-producers'] });
  await target.prints(/^ready$/m);
  await end(target, 'SIGTERM');

  const [heaviest] = (await tickReport(target.path('v8.log'))).producers.bottom_up;
  assert.match(heaviest.name, /^make /);
  assert.ok(heaviest.bytes > 1_400_000 && heaviest.bytes < 2_400_000, `${heaviest.bytes} bytes`);
  assert.deepEqual(heaviest.callers.map(({ name }) => name.split(' ')[0]), ['leak']);
  assert.match((await ticks(target.path('v8.log'))).stdout, /\nProducers of the .*\n.*\n.* MB .* make main\.js:3\n/);
});

test('a client can profile while the log goes on', async (t) => {
  const client = await attach(t, '', { flags: FAST });
  await client.call('Profiler.enable');
  await client.call('Profiler.start');
  await CpuProfile.stop(client);
  await logsTicks(client.target, 'v8.log', 1);
  await logsTicks(client.target, 'v8.log', (await tickReport(client.target.path('v8.log'))).ticks + 2500);
});

test('a log that cannot be written is reported, and the program still runs', async (t) => {
  for (const [name, cause] of [['/dev/full', /No space left/], ['main.js/v8.log', /main\.js\/v8\.log/]]) {
    const target = launch(t, 'console.log("ran")', { flags: ['--prof', `--logfile=${name}`] });
    await target.exited();
    assert.equal(target.stdout, 'ran\n');
    assert.match(target.stderr, cause);
  }
});
