// The client scripts of examples/, on chrome-remote-interface, against the leaking example.
import assert from 'node:assert/strict';
import test from 'node:test';
import CDP from 'chrome-remote-interface';
import { example } from '../support/paths.mjs';
import { CpuProfile, sampledBytesUnder } from '../support/profiles.mjs';
import { openShop } from '../support/shop.mjs';
import { Snapshot } from '../support/snapshot.mjs';
import { start } from '../support/target.mjs';

test('the example clients', async (t) => {
  const shop = await openShop(t);
  const { port } = new URL(await shop.url());

  async function run(t, script, ...flags) {
    const client = start(t, [process.execPath, example(`clients/${script}`), '--port', port, ...flags]);
    return Object.assign(client, await client.exited());
  }

  /** Records for longer each time, until the shop has had its turn on a busy machine. */
  async function record(t, script, enough) {
    let seconds = 0.25;
    await shop.until(`${script} to see the shop at work`, async () => {
      const client = await run(t, script, '--seconds', String((seconds *= 2)), '-o', 'out');
      assert.equal(client.code, 0, client.stderr);
      return enough(client);
    });
  }

  await t.test('timeline.mjs saves the stacks of the leaked sessions', (t) =>
    record(t, 'timeline.mjs', (client) =>
      Snapshot.fromFile(client.path('out'))
        .instances('Session')
        .some(({ trace }) => trace?.stack.includes('handleRequest')),
    ),
  );

  await t.test('cpu-profile.mjs names the hot spot', (t) =>
    record(t, 'cpu-profile.mjs', (client) => {
      const sampled = new CpuProfile(JSON.parse(client.read('out'))).count(/^editDistance/);
      return sampled > 0 && /samples +editDistance .*leaky-server\.js:\d+/.test(client.stdout);
    }),
  );

  await t.test('snapshot.mjs saves a snapshot', async (t) => {
    const client = await run(t, 'snapshot.mjs');
    assert.deepEqual([client.code, client.list()], [0, ['demo.heapsnapshot']]);
    assert.ok(Snapshot.fromFile(client.path('demo.heapsnapshot')).count('Session') > 0);
  });

  await t.test('a folder that does not exist is a plain error', async (t) => {
    const client = await run(t, 'snapshot.mjs', '-o', 'missing/out');
    assert.equal(client.code, 1);
    assert.match(client.stderr, /^snapshot\.mjs: .*no such file.*missing\/out/);
  });

  await t.test('chrome-remote-interface drives sampling and coverage too', async (t) => {
    const client = await CDP({ host: '127.0.0.1', port });
    t.after(() => client.close());
    const { HeapProfiler, Profiler, Runtime } = client;
    await Profiler.enable();
    await Profiler.startPreciseCoverage({ callCount: true });
    await HeapProfiler.startSampling({ samplingInterval: 64 });
    await Runtime.evaluate({ expression: 'handleRequest()' });
    assert.ok(sampledBytesUnder((await HeapProfiler.stopSampling()).profile.head, 'Session') > 0);
    const functions = (await Profiler.takePreciseCoverage()).result.flatMap((script) => script.functions);
    assert.ok(functions.find(({ functionName }) => functionName === 'search').ranges[0].count > 0);
  });
});
