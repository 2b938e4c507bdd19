// Runtime and Debugger, as far as DevTools' Console and its links to sources need them.
import assert from 'node:assert/strict';
import test from 'node:test';
import { CHURN, ITEMS } from '../support/scripts.mjs';
import { attach } from '../support/target.mjs';

const ownProperties = async (client, { objectId }) =>
  (await client.call('Runtime.getProperties', { objectId, ownProperties: true })).result;

test('values come back as V8 describes them', async (t) => {
  const client = await attach(t, 'class Point { x = 3; tags = ["a"]; }');
  const described = {
    undefined: { type: 'undefined' },
    null: { type: 'object', subtype: 'null', value: null },
    '"é😀"': { type: 'string', value: 'é😀' },
    '0 / 0': { type: 'number', unserializableValue: 'NaN', description: 'NaN' },
    '-0': { type: 'number', unserializableValue: '-0', description: '-0' },
    '[1, 2]': { type: 'object', subtype: 'array', className: 'Array', description: 'Array(2)' },
    'new Map([[1, 2]])': { type: 'object', subtype: 'map', className: 'Map', description: 'Map(1)' },
    '/a/g': { type: 'object', subtype: 'regexp', className: 'RegExp', description: '/a/g' },
    '(x) => x': { type: 'function', className: 'Function', description: '(x) => x' },
  };
  for (const [expression, expected] of Object.entries(described)) {
    const actual = await client.remote(expression);
    delete actual.objectId;
    assert.deepEqual(actual, expected, expression);
  }
  const { preview } = await client.remote('new Point()', { generatePreview: true });
  assert.deepEqual(
    preview.properties.map(({ name, value }) => [name, value]),
    [
      ['x', '3'],
      ['tags', 'Array(1)'],
    ],
  );
  assert.deepEqual(await client.evaluate('new Point()'), { x: 3, tags: ['a'] });
  await assert.rejects(client.evaluate('const loop = {}; loop.self = loop'), { code: -32000 });
});

test('a remote object can be listed and called on after it has moved', async (t) => {
  const client = await attach(t, CHURN);
  const box = await client.remote('({ size: 3, get trap() { throw new Error("a getter ran"); } })');
  await client.evaluate('churn(); gc()');
  const [size, trap] = await ownProperties(client, box);
  assert.deepEqual([size.name, size.value.value, trap.name, trap.get.type], ['size', 3, 'trap', 'function']);
  const { result } = await client.call('Runtime.callFunctionOn', {
    objectId: box.objectId,
    functionDeclaration: 'function (factor, other) { return this.size * factor + other.size; }',
    arguments: [{ value: 5 }, { objectId: box.objectId }],
  });
  assert.equal(result.value, 18);
  await client.call('Runtime.releaseObject', { objectId: box.objectId });
  await assert.rejects(ownProperties(client, box), { code: -32000 });
});

test('exceptions, syntax errors and promises', async (t) => {
  const client = await attach(t);
  const thrown = async (expression) =>
    (await client.call('Runtime.evaluate', { expression, awaitPromise: true })).exceptionDetails.exception;
  assert.equal((await thrown('null.x')).className, 'TypeError');
  assert.equal((await thrown('1 +')).className, 'SyntaxError');
  assert.equal((await thrown('Promise.reject(7)')).value, 7);
  assert.equal(await client.evaluate('new Promise((done) => setTimeout(done, 1, 4))', { awaitPromise: true }), 4);

  const promise = await client.remote('new Promise((done) => { globalThis.settle = done; })');
  const waiting = client.call('Runtime.awaitPromise', { promiseObjectId: promise.objectId });
  await client.evaluate('settle("late")');
  assert.equal((await waiting).result.value, 'late');
});

test('queryObjects finds the live instances', async (t) => {
  const client = await attach(t, `${ITEMS} grow(9); items.length = 4;`);
  const { objectId } = await client.remote('Item.prototype');
  const { objects } = await client.call('Runtime.queryObjects', { prototypeObjectId: objectId });
  assert.equal(objects.description, 'Array(4)');
});

test('half-typed input never changes the program', async (t) => {
  const client = await attach(
    t,
    `let count = 1; const list = [3, 1, 2], table = new Map(), bytes = new Uint8Array(1);
    const pattern = /a/g, steps = (function* () { count++; })();
    const bump = () => ++count, tricky = { get x() { return bump(); }, toString: bump };`,
  );
  const state = () =>
    client.evaluate('JSON.stringify([count, list, table.size, bytes[0], pattern.lastIndex, Object.keys(globalThis)])');
  const before = await state();
  const eager = { throwOnSideEffect: true, timeout: 60_000 };
  const effects = [
    'count = 5',
    'bump()',
    'tricky.x',
    '`${tricky}`',
    'list.sort()',
    'list.length = 0',
    'delete list[0]',
    'table.set(1, 1)',
    'bytes[0] = 1',
    'pattern.test("a")',
    'steps.next()',
    'var fresh = 1',
    'setTimeout(bump)',
    'Promise.resolve().then(bump)',
    'Object.assign(list, [9])',
    'try { bump() } catch { 1 }',
    'process.exit()',
  ];
  for (const expression of effects) {
    const { exceptionDetails } = await client.call('Runtime.evaluate', { expression, ...eager });
    assert.equal(exceptionDetails?.exception.className, 'EvalError', expression);
  }
  assert.equal(await state(), before);
  assert.deepEqual(await client.evaluate('list.map((n) => n + count).filter((n) => n > 2)', eager), [4, 3]);
  const { names } = await client.call('Runtime.globalLexicalScopeNames');
  assert.ok(names.includes('count') && names.includes('tricky'));
});

test('a runaway evaluation ends at its timeout, past any finally', async (t) => {
  const client = await attach(t);
  const expression = 'try { for (;;); } finally { for (;;); }';
  await assert.rejects(client.call('Runtime.evaluate', { expression, timeout: 30 }), /Execution was terminated/);
  assert.equal(await client.evaluate('1 + 1'), 2);
});

test('the Console may declare a name again', async (t) => {
  const client = await attach(t);
  for (const value of [1, 2])
    assert.equal(await client.evaluate(`let again = ${value}; again`, { replMode: true }), value);
});

test('console messages are replayed, up to a bound, and then arrive live', async (t) => {
  const client = await attach(t, 'for (let i = 0; i < 1500; i++) console.log("line", i);');
  await client.call('Runtime.enable');
  assert.equal(client.seen('Runtime.executionContextCreated').length, 1);
  const replayed = client.seen('Runtime.consoleAPICalled');
  assert.equal(replayed.length, 1000);
  assert.deepEqual(
    replayed.at(-2).args.map(({ value }) => value),
    ['line', 1499],
  );
  await client.evaluate('console.warn({ live: true })');
  const { args, stackTrace } = await client.event('Runtime.consoleAPICalled', ({ type }) => type === 'warning');
  assert.equal(args[0].preview.properties[0].name, 'live');
  assert.ok(stackTrace.callFrames.length > 0);
});

test('an uncaught error reaches the Console', async (t) => {
  const client = await attach(t, 'function explode() { throw new RangeError("too far"); }');
  await client.call('Runtime.enable');
  await client.evaluate('setTimeout(explode), 0');
  const { exceptionDetails } = await client.event('Runtime.exceptionThrown');
  assert.match(exceptionDetails.exception.description, /^RangeError: too far\n\s+at .*explode/);
  await client.close();
  assert.equal((await client.target.exited()).code, 1);
});

test('scripts are announced at every enable, and their sources served', async (t) => {
  const library = '// naïve 😀\r\nexports.answer = 42;\r\n';
  const client = await attach(t, 'require("./lib ü/a\\"b.js");', { files: { 'lib ü/a"b.js': library } });
  for (let round = 0; round < 2; round++) {
    client.events = [];
    await client.call('Debugger.enable');
    const { scriptId } = await client.event(
      'Debugger.scriptParsed',
      ({ url }) => url === client.target.path('lib ü/a"b.js'),
    );
    assert.equal((await client.call('Debugger.getScriptSource', { scriptId })).scriptSource, library);
    await client.call('Debugger.disable');
  }
});
