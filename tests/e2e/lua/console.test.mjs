// The Console and the Sources panel, for Lua.
import assert from 'node:assert/strict';
import test from 'node:test';
import { attachLua, launchLua, needsLua } from '../support/lua.mjs';

async function propertiesOf(client, expression) {
  const { objectId } = await client.remote(expression);
  const { result } = await client.call('Runtime.getProperties', { objectId, ownProperties: true });
  return Object.fromEntries(result.map(({ name, value }) => [name, value.description ?? value.value]));
}

test('expressions, statements and errors', needsLua, async (t) => {
  const client = await attachLua(t, 'answer = 42');
  assert.equal(await client.evaluate('answer // 2'), 21);
  assert.equal(await client.evaluate('answer = "é" .. answer'), undefined);
  assert.equal(await client.evaluate('answer'), 'é42');
  assert.equal(await client.evaluate('missing'), null);
  assert.equal((await client.remote('math.maxinteger')).description, '9223372036854775807');
  assert.deepEqual(await client.evaluate('string.find("abc", "c")'), { 1: 3, 2: 3 });
  await assert.rejects(client.evaluate('1 +* 2'), /console:1: unexpected symbol/);
  await assert.rejects(client.evaluate('missing.field'), /attempt to index a nil value \(global 'missing'\)/);
  await assert.rejects(client.evaluate('coroutine.yield()'), /attempt to yield/);
  const unfinished = await client.call('Runtime.compileScript', { expression: 'if x then', sourceURL: '', persistScript: false });
  assert.match(unfinished.exceptionDetails.exception.description, /^SyntaxError: Unexpected end of input/);
  await assert.rejects(client.evaluate('os.exit(1)', { throwOnSideEffect: true }), /Possible side-effect/);
});

test('tables, closures and coroutines expand, and no metamethod runs', needsLua, async (t) => {
  const client = await attachLua(t, `
    Point = { __index = error, __pairs = error, __tostring = error, __len = error }
    shape = setmetatable({ 'first', [10] = true, [2.5] = print, origin = setmetatable({}, Point) }, Point)
    local count = 7
    function counter() return count end
    worker = coroutine.create(function(job) coroutine.yield() end) coroutine.resume(worker, 'sweep')`);
  assert.deepEqual(await propertiesOf(client, 'shape'), { 1: 'first', 10: true, '[2.5]': 'function print()', origin: 'Point' });
  assert.deepEqual(await propertiesOf(client, 'counter'), { count: '7' });
  assert.deepEqual(await propertiesOf(client, 'worker'), { job: 'sweep' });
});

test('a held object lives until it is released, and snapshot ids lead to objects', needsLua, async (t) => {
  const client = await attachLua(t, 'weak = setmetatable({}, { __mode = "v" })');
  const { objectId } = await client.remote('local t = setmetatable({ n = 5 }, { __name = "Held" }) weak[1] = t return t');
  const node = (await client.takeSnapshot()).only('Held');
  assert.deepEqual(await client.call('HeapProfiler.getHeapObjectId', { objectId }), { heapSnapshotObjectId: `${node.id}` });
  await client.call('HeapProfiler.addInspectedHeapObject', { heapObjectId: `${node.id}` });
  assert.equal(await client.evaluate('$0.n', { includeCommandLineAPI: true }), 5);
  const part = await client.request('HeapProfiler.getObjectByHeapObjectId', { objectId: `${node.follow('(hash part)').id}` });
  assert.match(part.error.message, /not available/);
  await client.call('Runtime.releaseObject', { objectId });
  await client.call('HeapProfiler.collectGarbage');
  assert.equal(await client.evaluate('weak[1]'), null);
});

test('an endless evaluation can be stopped, whatever it catches', needsLua, async (t) => {
  const client = await attachLua(t);
  const spin = 'function() while true do end end';
  for (const source of [`(${spin})()`, `while true do pcall(${spin}) end`, `while true do coroutine.resume(coroutine.create(${spin})) end`]) {
    await assert.rejects(client.evaluate(source, { timeout: 20 }), /terminated/);
  }
  assert.equal(await client.evaluate('1 + 1'), 2);
});

test('a coroutine that never yields is served, and can be terminated', needsLua, async (t) => {
  const source = `coroutine.wrap(function(held) print 'ready' io.stdout:flush() while true do end end)(setmetatable({}, { __name = 'Held' }))`;
  const target = launchLua(t, source, { env: { PORTHOLE_INSPECT: '0' } });
  await target.prints(/ready/);
  const client = await target.connect();
  (await client.takeSnapshot()).only('Held');
  await client.call('Runtime.terminateExecution');
  await target.reports(/terminated by the debugger/);
});

test('scripts are listed by their paths, those loaded later too', needsLua, async (t) => {
  const files = { 'later.lua': 'return function() end\n' };
  const client = await attachLua(t, '', { files });
  await client.call('Debugger.enable');
  await client.event('Debugger.scriptParsed', ({ url }) => url === client.target.path('main.lua'));
  await client.evaluate('require "later" return 0');
  const { scriptId } = await client.event('Debugger.scriptParsed', ({ url }) => url === client.target.path('later.lua'));
  assert.deepEqual(await client.call('Debugger.getScriptSource', { scriptId }), { scriptSource: files['later.lua'] });
});
