// The request envelope, and the errors that clients match on.
import assert from 'node:assert/strict';
import test from 'node:test';
import { attach } from '../support/target.mjs';

const failure = async (client, method, params) => (await client.request(method, params)).error;

test('unknown methods and bad parameters get the standard errors', async (t) => {
  const client = await attach(t);
  assert.deepEqual(await failure(client, 'Foo.bar'), { code: -32601, message: "'Foo.bar' wasn't found" });
  for (const params of [undefined, {}, { interval: 'soon' }, { interval: null }]) {
    const { code, message, data } = await failure(client, 'Profiler.setSamplingInterval', params);
    assert.deepEqual([code, message], [-32602, 'Invalid parameters']);
    assert.match(data, /interval/);
  }
  assert.ok(await failure(client, 'Profiler.setSamplingInterval', { interval: -1 }));
  await client.call('Profiler.setSamplingInterval', { interval: 500, unknown: true });
});

test('a message that is no request gets one error, and the session goes on', async (t) => {
  const client = await attach(t);
  const cases = [
    ['{"id": 901, "method": ', undefined, -32700],
    ['', undefined, -32700],
    ['{"method": "Profiler.enable"}', undefined, -32600],
    ['{"id": "902", "method": "Profiler.enable"}', undefined, -32600],
    ['{"id": 903}', 903, -32600],
    ['{"id": 904, "method": "Profiler.enable", "params": 5}', 904, -32600],
  ];
  for (const [text, id, code] of cases) {
    client.socket.send(text);
    assert.equal(await client.evaluate('6 * 7'), 42);
    assert.deepEqual(
      client.strays.splice(0).map((reply) => [reply.id, reply.error.code]),
      [[id, code]],
      text,
    );
  }
});

test("calls in the wrong order fail with V8's words", async (t) => {
  const client = await attach(t);
  const refuses = async (message, method, params) =>
    assert.deepEqual(await failure(client, method, params), { code: -32000, message });

  await refuses('Profiler is not enabled', 'Profiler.start');
  await refuses('No recording profiles found', 'Profiler.stop');
  await client.startProfiler();
  await client.call('Profiler.enable');
  await client.call('Profiler.start');
  await refuses('Cannot change sampling interval when profiling.', 'Profiler.setSamplingInterval', { interval: 9 });
  await client.call('Profiler.disable');
  await refuses('No recording profiles found', 'Profiler.stop');

  const notSampling = 'V8 sampling heap profiler was not started.';
  await refuses(notSampling, 'HeapProfiler.getSamplingProfile');
  await refuses('Invalid sampling interval', 'HeapProfiler.startSampling', { samplingInterval: 0 });
  await refuses('Invalid stack depth', 'HeapProfiler.startSampling', { stackDepth: 0 });
  await client.call('HeapProfiler.startSampling');
  await client.call('HeapProfiler.startSampling');
  await client.call('HeapProfiler.disable');
  await refuses(notSampling, 'HeapProfiler.stopSampling');

  await refuses('Invalid heap snapshot object id', 'HeapProfiler.getObjectByHeapObjectId', { objectId: 'x' });
  await refuses('Object is not available', 'HeapProfiler.getObjectByHeapObjectId', { objectId: '987654321' });
  await refuses('Invalid remote object id', 'HeapProfiler.getHeapObjectId', { objectId: 'x' });
});

test('tracking may be started twice, and stopped without a start', async (t) => {
  const client = await attach(t);
  await client.startTracking();
  await client.startTracking();
  assert.ok((await client.stopTracking()).header.node_count > 0);
  assert.ok((await client.stopTracking()).header.node_count > 0);
});

test('breakpoints are refused with a reason', async (t) => {
  const client = await attach(t);
  await client.call('Debugger.enable');
  for (const method of ['Debugger.setBreakpointByUrl', 'Debugger.pause']) {
    assert.match((await failure(client, method, { lineNumber: 1, url: 'main.js' })).data, /no breakpoints/);
  }
});

test('requests sent together are answered in order', async (t) => {
  const client = await attach(t, 'var count = 0;');
  const values = await Promise.all(Array.from({ length: 300 }, () => client.evaluate('count++')));
  assert.deepEqual(values, [...values.keys()]);
});
