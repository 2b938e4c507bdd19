// The example JIT, sampled by signal while it recompiles and moves its code.
// PORTHOLE_SAMPLES=1000000 makes the long form of this test.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { build, example } from './support/paths.mjs';
import { CpuProfile } from './support/profiles.mjs';
import { start } from './support/target.mjs';
import { assertAgreesWithNode, logsTicks, tickReport } from './support/ticks.mjs';

const jit = resolve(build, 'bin/example-jit');
const FEW_SAMPLES = 5000;
const SAMPLES = Number(process.env.PORTHOLE_SAMPLES ?? FEW_SAMPLES);
const skip =
  (!existsSync(jit) && 'the example was not built') ||
  (/thread/.test(process.env.PORTHOLE_SANITIZE) && 'ThreadSanitizer delays signals');

/** Every call that examples/jit/program.rpn can make. */
const CALLEES = {
  '(root)': ['main', '(program)', '(garbage collector)'],
  main: ['fib', 'collatz'],
  fib: ['fib', 'score'],
  collatz: ['collatz', 'score'],
  score: ['hash'],
};

const isPossible = (stack) =>
  stack.split(' < ').every((name, at, names) => name === '(root)' || CALLEES[names[at + 1]]?.includes(name));

const launch = (t, ...flags) => start(t, [jit, ...flags, example('jit/program.rpn')]);

/** Profiles over the protocol until `count` samples have been in generated code. */
async function profileStacks(target, count) {
  const client = await target.connect();
  await client.call('Profiler.enable');
  await client.call('Profiler.setSamplingInterval', { interval: 50 });
  const stacks = new Map();
  for (let taken = 0; taken < count; ) {
    await client.call('Profiler.start');
    await new Promise((done) => setTimeout(done, 250));
    const profile = await CpuProfile.stop(client);
    assert.ok(profile.nodesOf('main').length <= 1, 'all versions of a function are one');
    for (const stack of profile.stacks) stacks.set(stack, (stacks.get(stack) ?? 0) + 1);
    taken += profile.count(/^\w/);
  }
  const total = (rows) => rows.reduce((sum, [, samples]) => sum + samples, 0);
  const impossible = [...stacks].filter(([stack]) => !isPossible(stack));
  return { stacks, impossible, summary: `${total(impossible)} impossible in ${total([...stacks])} samples` };
}

test('no sample has an impossible stack', { skip }, async (t) => {
  const { stacks, impossible, summary } = await profileStacks(launch(t, '--runs=0', '--inspect=0'), SAMPLES);
  t.diagnostic(summary);
  assert.deepEqual(impossible, []);
  assert.ok([...stacks.keys()].some((stack) => stack.startsWith('hash < score < fib')));
});

test('some have when the no-frame ranges are withheld', { skip }, async (t) => {
  const target = launch(t, '--runs=0', '--inspect=0', '--withhold-ranges');
  const { impossible, summary } = await profileStacks(target, FEW_SAMPLES);
  t.diagnostic(summary);
  assert.ok(impossible.some(([stack]) => stack.startsWith('hash < fib')));
});

test('a log survives SIGKILL, follows the code through its moves, and suits Node', { skip }, async (t) => {
  const target = launch(t, '--runs=0', '--prof=jit.log', '--interval=50');
  await logsTicks(target, 'jit.log', 5000);
  target.process.kill('SIGKILL');
  await target.exited();
  for (const row of ['code-move', 'code-delete', 'sfi-move']) assert.ok(target.read('jit.log').includes(`\n${row},`));

  const { ours } = await assertAgreesWithNode(target.path('jit.log'));
  assert.equal(ours.summary.unaccounted, 0);
  assert.equal(ours.dropped, 0);
  const tiersOfFib = ours.functions.filter((each) => each.function === 'fib').map(({ tier }) => tier);
  assert.deepEqual(tiersOfFib.sort(), ['*', '~']);
  const plain = (name) => /^(?:[~*]|Stub: )(\w+)/.exec(name)?.[1];
  for (const { name, caller } of ours.calls.filter((call) => plain(call.name) && !call.name.includes('::'))) {
    assert.ok(CALLEES[plain(caller)].includes(plain(name)), `${name} <- ${caller}`);
  }
});

test('code from an image is named, in a compressed log', { skip }, async (t) => {
  const first = launch(t, '--runs=10', '--save-image=image');
  assert.equal((await first.exited()).code, 0);
  // Three runs end before any code is collected, so the optimised code can only be the image's.
  const second = launch(t, '--runs=3', `--image=${first.path('image')}`, '--prof=jit.log.gz', '--interval=20');
  assert.equal((await second.exited()).code, 0);
  assert.equal(second.stdout, first.stdout);

  const [beforeTicks] = gunzipSync(readFileSync(second.path('jit.log.gz'))).toString().split('\ntick,');
  assert.match(beforeTicks, /^code-creation,Stub,.*,hash$/m);
  assert.match(beforeTicks, /^code-creation,JS,.*,score .*,\*$/m);
  assert.equal((await tickReport(second.path('jit.log.gz'))).summary.unaccounted, 0);
});
