// The CPU profiler. Shares are set by amounts of work, finely interleaved, and never by the clock.
import assert from 'node:assert/strict';
import test from 'node:test';
import { CpuProfile, assertNear, profileUntil } from '../support/profiles.mjs';
import { CHURN, SPIN, lineOf } from '../support/scripts.mjs';
import { INSPECT, attach, launch } from '../support/target.mjs';

/** Profiles until `pattern` has been sampled while the client merely waits. */
function watchFor(client, pattern) {
  return client.until(`a sample of ${pattern}`, async () => {
    await client.startProfiler(200);
    await client.call('Runtime.getHeapUsage');
    await new Promise((resolve) => setTimeout(resolve, 50));
    const profile = await CpuProfile.stop(client);
    return profile.count(pattern) > 0 && profile;
  });
}

test('time is split between callers as the work is', async (t) => {
  const source = `${SPIN}
    function major() { spin(300); }
    function minor() { spin(100); }
    function work() { for (let i = 0; i < 50; i++) { major(); minor(); } }`;
  const settled = (profile) =>
    assertNear(profile.count(/^spin < minor < work/) / profile.count(/^spin/), 0.25, 0.05, "minor's share");
  const profile = await profileUntil(await attach(t, source), 'work()', { pattern: /^spin/, wanted: 2000, settled });
  assert.equal(profile.nodesOf('spin').length, 2, 'one node for each way there');
  const { lineNumber, url, scriptId } = profile.nodesOf('major')[0].callFrame;
  assert.deepEqual([lineNumber + 1, typeof scriptId], [lineOf(source, 'function major'), 'string']);
  assert.match(url, /^\/.*\/main\.js$/, 'DevTools links a plain path, and no file: URL');
  assert.equal(
    profile.nodes.reduce((hits, node) => hits + node.hitCount, 0),
    profile.samples.length,
  );
});

const SLOW_INSTRUCTIONS = {
  'copying arguments': 'tiny.apply(null, list);',
  'spreading arguments': 'tiny(...list);',
  'comparing strings': 'if (left !== right) continue;',
};

for (const [what, statement] of Object.entries(SLOW_INSTRUCTIONS)) {
  test(`${what} is charged to its own line, not to what runs next`, async (t) => {
    const source = `const list = new Array(20000).fill(0), [left, right] = [0, 1].map(() => ['x'.repeat(2e6), 'y'].join(''));
      function tiny() {}
      function work() {
        for (let i = 0; i < 50; i++) {
          ${statement}
          globalThis.next = i;
        }
      }`;
    const pattern = /^(tiny < )?work/;
    const settled = (profile) => assert.ok(profile.ticksOn('work', lineOf(source, statement)) > 0.7 * profile.count(pattern));
    await profileUntil(await attach(t, source), 'work()', { pattern, wanted: 100, settled });
  });
}

test("the agent's own work is not charged to the script that it interrupts", async (t) => {
  const client = await attach(t, `globalThis.wide = Object.fromEntries(Array.from({ length: 5000 }, (_, i) => ['k' + i, i]));
    setTimeout(function innocent() { for (;;); });`);
  const { result } = await client.call('Runtime.evaluate', { expression: 'wide' });
  await watchFor(client, /^innocent/);
  await client.until('samples of the requests', async () => {
    await client.startProfiler(200);
    await client.call('Runtime.getProperties', { objectId: result.objectId, ownProperties: true });
    return (await CpuProfile.stop(client)).count(/^\(program\)/) > 5;
  });
});

test('straight-line code is charged to its own line', async (t) => {
  const steps = (count) => 'x = (x * 17 + 3) & 1023; '.repeat(count);
  const source = `function lines(x) {
      ${steps(150)} // long
      ${steps(50)} // short
      return x;
    }
    function work() { for (let i = 0; i < 100; i++) lines(i); }`;
  function settled(profile) {
    const [long, short] = ['// long', '// short'].map((mark) => profile.ticksOn('lines', lineOf(source, mark)));
    assertNear(short / (long + short), 0.25, 0.05, "the short line's share");
  }
  await profileUntil(await attach(t, source), 'work()', { pattern: /^lines/, wanted: 2000, settled });
});

test('no sample skips or invents a caller', async (t) => {
  const client = await attach(
    t,
    `
    function leaf(x) { return x * 3 + 1; }
    function thrower(x) { if (x % 7 === 0) throw x; return leaf(x); }
    function catcher(x) { try { return thrower(x); } catch { return 0; } }
    function* steps() { for (let i = 0; i < 4; i++) yield leaf(i); }
    function mapper(x) { return leaf.call(null, x); }
    const bound = leaf.bind(null);
    function work() { for (let i = 0; i < 200; i++) { catcher(i); steps().next(); [i].map(mapper); bound(i); } }`,
  );
  const profile = await profileUntil(client, 'work()', { pattern: /^leaf/, wanted: 100, interval: 100 });
  const possible = /^(leaf < )?(((thrower < )?catcher|steps( < next)?|next|(mapper < )?map) < )?work < /;
  const inWork = profile.stacks.filter((stack) => /^(leaf|thrower|catcher|steps|mapper) /.test(stack));
  assert.deepEqual([...new Set(inWork.filter((stack) => !possible.test(stack)))], []);
});

test('time in a built-in, in the collector and at rest is charged there', async (t) => {
  const client = await attach(
    t,
    `${CHURN} const text = JSON.stringify(new Array(2000).fill({ a: 1 }));
    function decode() { JSON.parse(text); }`,
  );
  const parsing = await profileUntil(client, 'decode()', { pattern: /decode/, wanted: 200 });
  assert.ok(parsing.count(/^(JSON\.)?parse < decode/) > 0.7 * parsing.count(/decode/));
  await profileUntil(client, 'churn(), gc()', { pattern: /^\(garbage collector\) < \(root\)$/, wanted: 1 });
  await watchFor(client, /^\(idle\) < \(root\)$/);
});

test('closures of one function share a node, and a huge frame cuts no stack', async (t) => {
  const client = await attach(
    t,
    `${SPIN}
    const many = new Array(100000).fill(0);
    const make = () => function closure() { spin(20000); };
    function work() { make().apply(null, many); }`,
  );
  const profile = await profileUntil(client, 'work()', { pattern: /^spin/, wanted: 200 });
  assert.equal(profile.nodesOf('closure').length, 1);
  assert.equal(profile.count(/^spin < closure < work/), profile.count(/^spin/));
});

test('a script that never yields can be profiled, snapshotted and terminated', async (t) => {
  const source = `function forever() { const held = new (class Held {})(); console.log('ready'); while (held); }
    setInterval(() => {}, 1000); setTimeout(forever);`;
  const target = launch(t, source, { flags: [INSPECT] });
  await target.prints(/ready/);
  const client = await target.connect();
  await watchFor(client, /^forever/);
  assert.equal((await client.takeSnapshot()).count('Held'), 1);
  await client.call('Runtime.terminateExecution');
  await watchFor(client, /^\(idle\)/);
});

test('console.profile calls overlap and end by title', async (t) => {
  const client = await attach(t, SPIN);
  await client.evaluate('console.profile("unheard"); console.profileEnd("unheard")');
  await client.call('Profiler.enable');
  await client.evaluate(
    'console.profile("a"); console.profile("b"); spinFor(20); console.profileEnd("a"); console.profileEnd("b")',
  );
  const [started, finished] = ['Started', 'Finished'].map((what) => client.seen(`Profiler.consoleProfile${what}`));
  assert.deepEqual(
    finished.map(({ title }) => title),
    ['a', 'b'],
  );
  assert.deepEqual(
    finished.map(({ id }) => id),
    started.map(({ id }) => id),
  );
  for (const { profile } of finished) assert.ok(new CpuProfile(profile).endTime - profile.startTime >= 15_000);
});
