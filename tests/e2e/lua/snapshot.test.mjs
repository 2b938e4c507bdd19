// What a snapshot of Lua's heap shows.
import assert from 'node:assert/strict';
import test from 'node:test';
import { needsLua, runLua } from '../support/lua.mjs';
import { sum } from '../support/profiles.mjs';
import { Snapshot } from '../support/snapshot.mjs';

async function snapshotOf(t, source, options = '{}') {
  const target = await runLua(t, `${source}\nporthole.snapshot('heap', ${options}) print(collectgarbage('count') * 1024)`);
  const snapshot = Snapshot.fromFile(target.path('heap'));
  return { snapshot, globals: snapshot.only('_G'), counted: Number(target.stdout), target };
}

const HEAPS = {
  'nothing but the libraries': '',
  'tables of every shape': `keep = {} for i = 1, 300 do local t = {} for j = 1, i do t[j] = j; t['k' .. j % 7] = {} end keep[i] = t; local _ = #t end`,
  'a table that was filled and emptied': 'keep = {} for i = 1, 1e5 do keep[i] = i end for i = 1, 1e5 do keep[i] = nil end',
  'code, stripped or not': `keep = {} for i = 1, 200 do
    local f = load(('local a%d = 1 '):format(i) .. ('a = function(...) return a, "x" end\\n'):rep(i))
    keep[i] = { f, load(string.dump(f, true)) } end`,
  'coroutines in every state': `local function dive(n, ...) if n == 0 then coroutine.yield() error('end') end dive(n - 1, {}, ...) end
    keep = {} for i = 1, 90 do keep[i] = coroutine.create(dive) for _ = 1, i % 3 do coroutine.resume(keep[i], i) end end`,
  'strings, userdata and C closures': `keep = { io.tmpfile(), ('x'):rep(1e5), '\\0\\255', ('a b'):gmatch('%a'), coroutine.wrap(print) }`,
  'garbage with finalizers': 'for i = 1, 100 do setmetatable({ {} }, { __gc = function() end }) end',
};

for (const mode of ['incremental', 'generational']) {
  for (const [name, source] of Object.entries(HEAPS)) {
    test(`sizes add up to the byte, and all is reachable: ${name}, ${mode}`, needsLua, async (t) => {
      const { snapshot, counted } = await snapshotOf(t, `collectgarbage('${mode}') collectgarbage('count') ${source}`);
      assert.equal(sum(snapshot.nodes.map((node) => node.size)), counted);
      const reachable = snapshot.reachable();
      assert.deepEqual(snapshot.nodes.filter((node) => !reachable.has(node)).map((node) => node.name), []);
      assert.equal(snapshot.count('(not reported by the host)', 'synthetic'), 0);
    });
  }
}

test('tables are grouped by their class, however it is declared', needsLua, async (t) => {
  const { snapshot } = await snapshotOf(t, `
    Global = {} Global.__index = Global
    local Local = {} Local.__index = Local
    local function make() local Hidden = {} return function() return setmetatable({}, { __index = Hidden }) end end
    package.loaded['shop.cart'] = {}
    maker = make()
    keep = { setmetatable({}, { __name = 'Named' }), setmetatable({}, { _name = 'Penlight' }), setmetatable({}, Global),
             setmetatable({}, Local), maker(), setmetatable({}, package.loaded['shop.cart']) }`);
  for (const name of ['Named', 'Penlight', 'Global', 'Local', 'Hidden', 'shop.cart']) snapshot.only(name);
  assert.equal(snapshot.count('FILE*'), 3);
});

test('keys, upvalues and locals name the references', needsLua, async (t) => {
  const { snapshot, globals } = await snapshotOf(t, `
    local function named(name) return setmetatable({}, { __name = name }) end
    local top_level = named 'TopLevel'
    keys = { named 'First', field = named 'Field', [1000] = named 'Sparse', [-1] = named 'Negative', [1.5] = named 'Float', [true] = named 'True' }
    do local captured = named 'Captured'
      function holder() return captured end end
    worker = coroutine.create(function(job) coroutine.yield() end)
    coroutine.resume(worker, named 'Job')`);
  const expected = [[1, 'First'], ['field', 'Field'], [1000, 'Sparse'], ['[-1]', 'Negative'], ['[1.5]', 'Float'], ['[true]', 'True']];
  for (const [key, name] of expected) assert.equal(globals.follow('keys').follow(key).name, name);
  const holder = globals.follow('holder');
  assert.deepEqual([holder.type, holder.name, holder.location.line], ['closure', 'holder', 5]);
  assert.equal(holder.follow('captured', 'context').name, 'Captured');
  assert.equal(globals.follow('worker').follow('job', 'context').name, 'Job');
  assert.equal(snapshot.only('main thread').follow('top_level', 'context').name, 'TopLevel');
});

test('weak tables retain nothing, and an ephemeron hangs from its key', needsLua, async (t) => {
  const { snapshot, globals } = await snapshotOf(t, `
    key, value = setmetatable({}, { __name = 'Key' }), setmetatable({}, { __name = 'Value' })
    values = setmetatable({ value, named = value, text = ('s'):rep(3) }, { __mode = 'v' })
    keys = setmetatable({ [key] = setmetatable({}, { __name = 'Attached' }) }, { __mode = 'k' })
    both = setmetatable({ [key] = value }, { __mode = 'kv' })`);
  for (const name of ['values', 'both']) {
    const strong = globals.follow(name).edges.filter(({ type, to }) => type !== 'weak' && /^(Key|Value)$/.test(to.name));
    assert.deepEqual(strong, []);
  }
  assert.equal(globals.follow('values').follow('text', 'property').name, 'sss');
  assert.equal(globals.follow('keys').follow('key', 'weak').name, 'Key');
  const edge = snapshot.only('Key').edges.find(({ to }) => to.name === 'Attached');
  assert.match(edge.name, /part of key \(Key @\d+\) -> value \(Attached @\d+\)/);
});

test('objects keep their ids, and those older than the module are there', needsLua, async (t) => {
  const { snapshot, target } = await snapshotOf(t, `keep = setmetatable({}, { __name = 'Kept' }) porthole.snapshot('first')
    for i = 1, 1e4 do keep[i] = {} end`);
  assert.equal(snapshot.only('Kept').id, Snapshot.fromFile(target.path('first')).only('Kept').id);
  assert.equal(snapshot.only('_G').follow('string').follow('(hash part)').type, 'array');
});

test('a redacted snapshot has no string, key or number that came from data', needsLua, async (t) => {
  const source = `local word = ('terces'):reverse() account = { owner = word, [word] = {}, [40000 + 4321 * #word] = {} }`;
  const { globals, target } = await snapshotOf(t, source, '{ redact = true, numbers = true }');
  assert.ok(globals.follow('account').follow('owner'));
  assert.doesNotMatch(target.read('heap'), /"secret"/);
  assert.ok(!globals.follow('account').edges.some(({ name }) => /65926/.test(name)));
});
