// What a heap snapshot holds, and how it is delivered.
import assert from 'node:assert/strict';
import test from 'node:test';
import { DEVTOOLS_PARAMETERS, TAKE_SNAPSHOT, chunkTexts } from '../support/client.mjs';
import { assertNear, sum } from '../support/profiles.mjs';
import { BALLAST, ITEMS, lineOf } from '../support/scripts.mjs';
import { attach } from '../support/target.mjs';

const snapshotOf = async (t, source, params) => (await attach(t, source)).takeSnapshot(params);

test('a snapshot holds what is alive, all of it reachable, at the sizes that the heap reports', async (t) => {
  const client = await attach(t, ITEMS);
  await client.evaluate('grow(30000); items.length = 20000');
  const heap = await client.takeSnapshot();
  assert.equal(heap.count('Item'), 20000);
  assert.equal(heap.reachable().size, heap.header.node_count);
  const { usedSize } = await client.call('Runtime.getHeapUsage');
  const onHeap = heap.nodes.filter((node) => node.type !== 'native');
  assertNear(sum(onHeap.map((node) => node.size)) / usedSize, 1, 0.05, 'the share of the heap in the snapshot');
});

test("the root leads to the program's variables, whatever the parameters", async (t) => {
  const client = await attach(t, 'class Kept {} var declared = new Kept(); const lexical = new Kept();');
  for (const params of [{}, DEVTOOLS_PARAMETERS]) {
    const heap = await client.takeSnapshot(params);
    assert.deepEqual([heap.root.type, heap.root.id], ['synthetic', 1]);
    assert.ok(heap.root.edges.some(({ to }) => to.name === '(GC roots)'));
    const userRoots = heap.root.edges.map(({ to }) => to).filter((node) => node.type !== 'synthetic');
    const seen = userRoots.flatMap((node) => [...heap.reachable(node)]);
    assert.equal(heap.instances('Kept').filter((node) => seen.includes(node)).length, 2);
  }
});

test('progress ends before the first chunk, and chunks are many and small', async (t) => {
  const client = await attach(t, BALLAST);
  const { chunks } = await client.request(TAKE_SNAPSHOT, { reportProgress: true });
  const { params, chunksBefore } = client.events.findLast(({ method }) => method.endsWith('SnapshotProgress'));
  assert.deepEqual([params.finished, params.done, chunksBefore], [true, params.total, 0]);
  assert.ok(chunks.length > 10 && chunks.every((chunk) => chunk.length < 2 << 20));
  assert.match(chunkTexts(chunks.slice(0, 1))[0], /^\{"snapshot":/);

  client.events = [];
  await client.request(TAKE_SNAPSHOT);
  assert.deepEqual(client.events, [], 'no progress unless it is asked for');
});

test('edges read like the source', async (t) => {
  const source = `class Shelf {} class Book {}
    var shelf = new Shelf();
    shelf.row = [0, 0, 0, new Book()];
    shelf.lend = (() => { const hidden = new Book();
      return function lend() { return hidden; }; })();
    shelf.bound = function read() {}.bind(new Book());
    shelf.index = new Map([['atlas', new Book()], [new Book(), 1]]);
    Object.defineProperty(shelf, 'weight', { get() { throw new Error('a getter ran'); }, set(value) {} });`;
  const heap = await snapshotOf(t, source);
  const shelf = heap.only('Shelf');
  assert.equal(shelf.follow('row', 'property').follow(3, 'element').name, 'Book');
  const lend = shelf.follow('lend', 'property');
  assert.deepEqual(
    [lend.type, lend.name, lend.location.line + 1],
    ['closure', 'lend', lineOf(source, 'function lend')],
  );
  assert.equal(lend.follow('context', 'internal').follow('hidden', 'context').name, 'Book');
  assert.equal(shelf.follow('bound').follow('bound_this').name, 'Book');
  assert.equal(shelf.follow('bound').follow('bound_function').name, 'read');
  assert.deepEqual(
    ['atlas', 'key'].map((name) => shelf.follow('index').follow(name).name),
    ['Book', 'Book'],
  );
  assert.deepEqual([shelf.follow('get weight').type, shelf.follow('set weight').type], ['closure', 'closure']);
  assert.equal(heap.count('Book'), 5, 'a prototype does not count as an instance');
});

test('suspended work retains its variables by name', async (t) => {
  const heap = await snapshotOf(
    t,
    `class InGenerator {} class InAsync {} class InReaction {} class InTimer {}
    var paused = (function* () { const draft = new InGenerator(); yield; return draft; })();
    paused.next();
    var never = new Promise(() => {});
    (async () => { const reply = new InAsync(); await never; return reply; })();
    ((order) => never.then(() => order))(new InReaction());
    ((alarm) => setTimeout(() => alarm, 1e9))(new InTimer());`,
  );
  const edges = heap.nodes.flatMap((node) => node.edges);
  const expected = { InGenerator: 'draft', InAsync: 'reply', InReaction: 'order', InTimer: 'alarm' };
  for (const [className, variable] of Object.entries(expected)) {
    const held = heap.only(className);
    assert.ok(
      edges.some(({ name, to }) => to === held && name === variable),
      `${variable} holds the ${className}`,
    );
  }
});

test('weak references retain nothing, and a WeakMap value hangs from its key', async (t) => {
  const heap = await snapshotOf(
    t,
    `class Key {} class Value {} class Watched {}
    var notes = new WeakMap(), key = new Key(), watched = new Watched(), ref = new WeakRef(watched);
    notes.set(key, new Value()).set(new Key(), new Value());`,
  );
  const [key, value] = [heap.only('Key'), heap.only('Value')];
  const pair = new RegExp(`^\\d+ / part of key \\(Key @${key.id}\\) -> value \\(Value @${value.id}\\) pair in WeakMap`);
  const edges = heap.nodes.flatMap((node) => node.edges);
  const holders = edges.filter(({ type, to }) => to === value && type !== 'weak');
  assert.equal(holders.length, 2, 'the key and the table');
  for (const { name } of holders) assert.match(name, pair);
  assert.deepEqual(
    edges
      .filter(({ to }) => to.name === 'Watched' && to.type === 'object')
      .map(({ type }) => type)
      .sort(),
    ['property', 'weak'],
  );
});

test("a buffer's bytes are charged once", async (t) => {
  const heap = await snapshotOf(
    t,
    `var buffer = new ArrayBuffer(1234567);
    var views = [new Uint8Array(buffer), new DataView(buffer, 8)];`,
  );
  const large = heap.nodes.filter((node) => node.size > 1e6);
  assert.deepEqual(
    large.map(({ name, size }) => [name, size]),
    [['system / JSArrayBufferData', 1234567]],
  );
});

test('any text survives as a string and as a property name', async (t) => {
  const texts = [
    'naïve ☃ 日本語',
    '😀 beyond the BMP',
    'quote" back\\slash\nline\ttab',
    'nul\0 bell\x07',
    '</script>\u2028',
  ];
  const heap = await snapshotOf(
    t,
    `class Texts {} var texts = new Texts();
    for (const text of ${JSON.stringify(texts)}) texts[text] = text;
    texts.lone = '😀 \\ud800 alone';
    texts.long = new Array(3000).fill('😀').join('');`,
  );
  const holder = heap.only('Texts');
  for (const text of texts) assert.equal(holder.follow(text, 'property').name, text);
  assert.match(holder.follow('lone').name, /^😀 . alone$/u);
  assert.match(holder.follow('long').name, /^(😀){100,1024}$/u, 'cut between characters');
});

test('numbers get nodes only when asked for, and add no size', async (t) => {
  const client = await attach(t, 'class Point { x = 42; y = -1.5; } var point = new Point();');
  const plain = await client.takeSnapshot();
  assert.ok(!plain.only('Point').edges.some(({ name }) => name === 'x'));
  const point = (await client.takeSnapshot({ captureNumericValue: true })).only('Point');
  for (const [name, text] of [
    ['x', '42'],
    ['y', '-1.5'],
  ]) {
    const number = point.follow(name, 'property');
    assert.deepEqual([number.type, number.size, number.name], ['number', 0, text]);
  }
});

test('a redacted snapshot has the same graph and none of the data', async (t) => {
  const client = await attach(
    t,
    `class Account {} var account = new Account();
    const secret = (n) => String.fromCharCode(115, 51, 99, 114, 51, 116) + n;
    account.password = secret(1);
    account[secret(2)] = { [Symbol(secret(3))]: new RegExp(secret(4)), [secret(5)]() {} };
    account.pin = 7654320 + 1;
    account.error = new Error(secret(6));
    account.notes = new WeakMap([[account, secret(7)]]);
    account.byName = new Map([[secret(8), secret(9).repeat(9) + secret(10)]]);`,
  );
  const plain = await client.takeSnapshot();
  const redacted = await client.takeSnapshot({ redact: true });
  const graph = (heap) => heap.nodes.map(({ type, id, size, edges }) => [type, id, size, edges.map(({ to }) => to.id)]);
  assert.deepEqual(graph(redacted), graph(plain));
  assert.equal(redacted.only('Account').follow('password').type, 'string');

  const leaks = (heap) => heap.strings.filter((text) => /s3cr3t|7654321/.test(text));
  assert.ok(leaks(plain).length >= 8);
  assert.deepEqual(leaks(await client.takeSnapshot({ ...DEVTOOLS_PARAMETERS, redact: true })), []);
});
