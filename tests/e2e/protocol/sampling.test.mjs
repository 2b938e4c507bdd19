// The sampling heap profiler. Each tolerance is more than six standard deviations.
import assert from 'node:assert/strict';
import test from 'node:test';
import { assertNear, sampledBytes, sampledBytesUnder } from '../support/profiles.mjs';
import { lineOf } from '../support/scripts.mjs';
import { attach } from '../support/target.mjs';

const SOURCE = `var kept = [];
  function block() { return new Array(60).fill(0); }
  function much() { for (let i = 0; i < 12000; i++) kept.push(block()); }
  function little() { for (let i = 0; i < 4000; i++) kept.push(block()); }
  function diesOld() { const all = []; for (let i = 0; i < 4000; i++) all.push(block()); gc(); return all.length; }
  function diesYoung() { for (let i = 0; i < 40000; i++) block(); }`;

async function sample(client, options, expression) {
  await client.call('HeapProfiler.startSampling', { samplingInterval: 1024, ...options });
  await client.evaluate(expression);
  await client.call('HeapProfiler.collectGarbage');
  return (await client.call('HeapProfiler.stopSampling')).profile;
}

const nodesOf = (node) => [node, ...node.children.flatMap(nodesOf)];

test('the estimates match what the heap gained, at any interval', async (t) => {
  const client = await attach(t, SOURCE);
  const used = async () => (await client.call('Runtime.getHeapUsage')).usedSize;
  for (const samplingInterval of [128, 1024]) {
    await client.evaluate('kept = []; gc()');
    const before = await used();
    const { head } = await sample(client, { samplingInterval }, 'much(); little()');
    assertNear(sampledBytes(head) / ((await used()) - before), 1, 0.1, 'estimate / truth');
    assertNear(sampledBytesUnder(head, 'much') / sampledBytesUnder(head, 'little'), 3, 0.7, 'much / little');
  }
});

test('freed objects count only when asked for', async (t) => {
  const client = await attach(t, SOURCE);
  const shares = async (options) => {
    const { head } = await sample(client, options, 'little(); diesOld(); diesYoung()');
    return ['diesOld', 'diesYoung'].map((name) => sampledBytesUnder(head, name) / sampledBytesUnder(head, 'little'));
  };
  const major = { includeObjectsCollectedByMajorGC: true };
  assertNear(Math.max(...(await shares({}))), 0, 0.02, 'the share of the freed');
  const [old, young] = await shares(major);
  assertNear(old, 1, 0.3, 'the share freed by a full collection');
  assert.ok(young < 6, `the share freed young is ${young}`);
  const [, allYoung] = await shares({ ...major, includeObjectsCollectedByMinorGC: true });
  assertNear(allYoung, 10, 2, 'the share freed young');
});

test('a profile starts bare, can be read as it grows, and ties each sample to a node', async (t) => {
  const client = await attach(t, SOURCE);
  const read = async (method = 'getSamplingProfile') => (await client.call(`HeapProfiler.${method}`)).profile;
  await client.call('HeapProfiler.startSampling');
  const bare = await read();
  assert.deepEqual([bare.head.callFrame.functionName, bare.head.children, bare.samples], ['(root)', [], []]);

  await client.evaluate('much(); gc()');
  const profile = await read();
  assert.deepEqual(await read('stopSampling'), profile);
  const nodes = nodesOf(profile.head);
  assert.ok(profile.samples.length > 50);
  assert.ok(profile.samples.every(({ nodeId }) => nodes.some(({ id }) => id === nodeId)));
  assert.equal(new Set(profile.samples.map(({ ordinal }) => ordinal)).size, profile.samples.length);
  const { callFrame } = nodes.find((node) => node.callFrame.functionName === 'much');
  assert.deepEqual([callFrame.lineNumber + 1, typeof callFrame.scriptId], [lineOf(SOURCE, 'function much'), 'string']);
});

test('stackDepth keeps the innermost frames', async (t) => {
  const { head } = await sample(await attach(t, SOURCE), { stackDepth: 1 }, 'much()');
  assert.ok(sampledBytesUnder(head, 'block') > 0);
  assert.ok(!nodesOf(head).some((node) => node.callFrame.functionName === 'much' && node.children.length > 0));
});
