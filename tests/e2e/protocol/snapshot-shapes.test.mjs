// Whatever a heap is made of, its snapshot is complete, and takes no more memory than the docs say.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import test from 'node:test';
import { DEVTOOLS_PARAMETERS } from '../support/client.mjs';
import { sanitized } from '../support/paths.mjs';
import { sum } from '../support/profiles.mjs';
import { CHURN } from '../support/scripts.mjs';
import { attach } from '../support/target.mjs';

const EVERY_KIND = `
  class Private { #secret = {}; static #shared = []; get size() { return 1; } #hidden() {} }
  const text = 'x'.repeat(100) + Math.random();
  const sparse = [];
  sparse[4e9] = {};
  Object.defineProperty(sparse, 7, { get() {} });
  const changed = new Map([[text + text, {}], [{}, 1], [1.5, {}], [3, {}], [Symbol(text), null]]);
  const behind = changed.keys();
  for (let i = 0; i < 100; i++) changed.set(i + 10, i);
  function Reassigned() {}
  new Reassigned();
  Reassigned.prototype = {};
  const buffer = new ArrayBuffer(64);
  globalThis.kept = [
    new Private(), text.slice(1), text + text, sparse, behind, new Set([text, {}]), new WeakSet([sparse]),
    new WeakMap([[sparse, {}], [buffer, 1]]), new WeakRef(sparse), new Date(), /a+/g, text.matchAll(/x/g),
    new Uint8Array(buffer), new DataView(buffer), new Error(text), Object(text), Object.create(null),
    text[Symbol.iterator](), [{}].values(), Reassigned.bind({}, {}), (function (a) { return arguments; })({}),
    (function* (a) { yield a; })({}), (async (a) => { await new Promise((done) => (globalThis.done = done)); return a; })({}),
    Promise.all([new Promise(() => {})]), Object.fromEntries(Array.from({ length: 200 }, (_, i) => ['k' + i, i])),
    new Function('return () => \`a\${1}\`')(), ((strings) => strings)\`tagged\`,
  ];`;

test('every kind of cell is there and reachable, and the sizes add up to the byte', async (t) => {
  const client = await attach(t, EVERY_KIND);
  for (const params of [{}, DEVTOOLS_PARAMETERS, { redact: true }]) {
    const heap = await client.takeSnapshot(params);
    const reachable = heap.reachable();
    const lost = heap.nodes.filter((node) => !reachable.has(node) || node.name.includes('not reported'));
    assert.deepEqual(lost.map((node) => `${node.type} ${node.name}`), []);
    const { usedSize } = await client.call('Runtime.getHeapUsage');
    assert.equal(sum(heap.nodes.filter((node) => node.type !== 'native').map((node) => node.size)), usedSize);
  }
});

test("the agent's checking mode finds no fault with demovm", async (t) => {
  const source = `${CHURN} function make() { ${EVERY_KIND} }`;
  const client = await attach(t, source, { env: { PORTHOLE_CHECK_HOST: '1' } });
  await client.startTracking();
  for (let round = 0; round < 3; round++) {
    await client.evaluate('make(), churn(), make()');
    await client.takeSnapshot(round ? DEVTOOLS_PARAMETERS : {});
  }
  client.target.process.kill();
  await client.target.exited();
  assert.doesNotMatch(client.target.stderr, /host check/);
});

test('no way of making a name from data survives redaction', async (t) => {
  const client = await attach(t, `const text = ['sec', 'ret'].join(''), index = 900 + text.length;
    const Renamed = Object.defineProperty((() => class {})(), 'name', { value: text });
    globalThis.kept = [
      Object.create({ [Symbol.toStringTag]: text }), new ({ [text]: class {} })[text](), new Renamed(), Renamed.bind(),
      { [text]: {} }, { get [text]() {} }, { [Symbol(text)]: {} }, new Map([[text, {}], [index, {}]]), new RegExp(text),
      { [index]: {} }, Object.assign([], { [index]: {} }), new Error(text), [].values(),
    ];`);
  const leaks = (heap) => heap.nodes.flatMap((node) => [node.name, ...node.edges.map(({ name }) => name)]).filter((name) => /secret/.test(name));
  const indices = (heap) => heap.only('global').follow('kept').edges.flatMap(({ to }) => to.edges).filter(({ name }) => name === 906);
  const [plain, redacted] = [await client.takeSnapshot(), await client.takeSnapshot({ redact: true })];
  assert.deepEqual([leaks(plain).length > 8, indices(plain).length], [true, 3]);
  assert.deepEqual([leaks(redacted), indices(redacted).length], [[], 0]);
  for (const name of ['Map', 'Error', 'Array Iterator']) assert.ok(redacted.count(name) > 0, name);
});

test('a key that came from data is retained by its object', async (t) => {
  const client = await attach(t, "globalThis.holder = { [['a', 'key'].join('-')]: 1 };");
  const heap = await client.takeSnapshot();
  assert.equal(heap.only('global').follow('holder').follow('shape').follow('key').name, 'a-key');
});

/** The smallest cells, and cells that share one long text. */
const COSTLY = {
  'short strings': 'String(i)',
  'slices of one string': 'long.slice(i % 100)',
  'dictionaries with one long key': '{ const made = { a: 1, b: 1 }; delete made.a; made[long] = made; return made; }',
  'symbols with one long description': 'Symbol(long)',
  'accessors with one long key': 'Object.defineProperty({}, long, { get: Date.now, set: Date.now })',
  'maps with one long key': 'new Map([[long, i]])',
  'copies of one regular expression': 'new RegExp(pattern)',
  'distinct numbers': '[i + 0.1, i + 0.2, i + 0.3, i + 0.4, i + 0.5, i + 0.6, i + 0.7, i + 0.8]',
};

for (const [name, make] of Object.entries(COSTLY)) {
  test(`a snapshot of ${name} is within its memory bound`, { skip: sanitized && 'measures memory' }, async (t) => {
    const client = await attach(t, `const long = Array(2000).fill('☃').join(''), pattern = new RegExp(long.slice(0, 1000));
      globalThis.kept = Array.from({ length: 100000 }, (_, i) => ${make});`);
    await client.call('HeapProfiler.collectGarbage');
    const { usedSize } = await client.call('Runtime.getHeapUsage');
    writeFileSync(`/proc/${client.target.process.pid}/clear_refs`, '5'); // Resets the peak.
    const before = client.target.procStatus('VmRSS');
    await client.takeSnapshot(DEVTOOLS_PARAMETERS);
    const extra = 1024 * (client.target.procStatus('VmHWM') - before);
    t.diagnostic(`${extra} bytes for a heap of ${usedSize}`);
    assert.ok(extra < 4 * usedSize + 16e6);
  });
}
