// Coverage by function.
import assert from 'node:assert/strict';
import test from 'node:test';
import { INSPECT_WAIT, STAY, attach, launch } from '../support/target.mjs';

const SOURCE = `const snowman = '☃😀';
  function used() {}
  function unused() { return snowman; }
  for (let i = 0; i < 7; i++) used();`;

async function coverage(client, method) {
  const { result } = await client.call(`Profiler.${method}`);
  const functions = result.find(({ url }) => url.endsWith('main.js'))?.functions ?? [];
  return Object.fromEntries(functions.map(({ functionName, ranges }) => [functionName, ranges[0]]));
}

test('precise coverage counts calls since it was last taken', async (t) => {
  const target = launch(t, SOURCE + STAY, { flags: [INSPECT_WAIT] });
  const client = await target.connect();
  await client.call('Profiler.enable');
  await client.call('Profiler.startPreciseCoverage', { callCount: true });
  await client.call('Runtime.runIfWaitingForDebugger');
  await target.prints(/ready/);

  const { used, unused } = await coverage(client, 'takePreciseCoverage');
  assert.deepEqual([used.count, unused.count], [7, 0]);
  assert.equal(SOURCE.slice(unused.startOffset, unused.endOffset), 'function unused() { return snowman; }');
  await client.evaluate('used(); used()');
  assert.equal((await coverage(client, 'takePreciseCoverage')).used.count, 2);
  await client.call('Profiler.stopPreciseCoverage');
  await assert.rejects(client.call('Profiler.takePreciseCoverage'), { code: -32000 });
});

test('best-effort coverage needs no start', async (t) => {
  const { used, unused } = await coverage(await attach(t, SOURCE), 'getBestEffortCoverage');
  assert.deepEqual([used.count > 0, unused.count], [true, 0]);
});
