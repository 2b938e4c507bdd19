// Whether allocations and CPU time are charged to the right Lua functions and lines.
import assert from 'node:assert/strict';
import test from 'node:test';
import { needsLua, runLua } from '../support/lua.mjs';
import { CpuProfile, sampledBytesUnder } from '../support/profiles.mjs';
import { lineOf } from '../support/scripts.mjs';
import { Snapshot } from '../support/snapshot.mjs';

const MARK = `local keep = {} local function mark(name, t) keep[#keep + 1] = setmetatable(t, { __name = name }) end\n`;

async function timelineOf(t, source, options) {
  const target = await runLua(t, `${source}\nporthole.stop_timeline('out')`, options);
  return Snapshot.fromFile(target.path('out'));
}

async function profileOf(t, source) {
  const target = await runLua(t, `
    local function spin(seconds) local stop = os.clock() + seconds repeat for _ = 1, 1e5 do end until os.clock() > stop end
    porthole.start_cpu_profile()
    ${source}
    porthole.stop_cpu_profile('out')`);
  return new CpuProfile(JSON.parse(target.read('out')));
}

const stackOf = (node) => node.trace.stack.join(' < ').replace(/ < main chunk.*/, '');

test('a function has the name that it was declared with', needsLua, async (t) => {
  const declarations = {
    plain: 'local function plain() BODY end f = plain',
    'M.dotted': 'function M.dotted() BODY end f = M.dotted',
    'M:method': 'function M:method(a) BODY end f = M.method',
    assigned: 'local assigned = function(...) BODY end f = assigned',
    field: 'f = ({ field = function() BODY end }).field',
    'two words': 'f = ({ ["two words"] = function() BODY end })["two words"]',
    second: 'local function first(a) end local function second(b) BODY end f = second',
    real: 'local _ = "function fake()" local function real() BODY end f = real -- function other()',
    '(anonymous)': 'f = (function() BODY end)',
  };
  const lines = Object.values(declarations).map((line, at) => `${line.replace('BODY', `mark('C${at}', {})`)}\nf()\n`);
  const source = `${MARK}porthole.start_timeline() local M, f = {}\n${lines.join('')}`;
  for (const saved of [source, `\ufeff${source.replaceAll('\n', '\r\n')}`]) {
    const snapshot = await timelineOf(t, saved);
    assert.deepEqual(lines.map((_, at) => snapshot.only(`C${at}`).trace.info.name), Object.keys(declarations));
  }
});

test('a table is charged to the line of its constructor', needsLua, async (t) => {
  const source = `${MARK}porthole.start_timeline()
    for i = 1, 3 do
      local unrelated = i * 2
      local outer = { -- outer
        true, { 1, 2 }, -- inner
      }
      mark('Outer', outer)
      mark('Inner', outer[2])
    end`;
  const snapshot = await timelineOf(t, source);
  for (const name of ['Outer', 'Inner']) {
    const lines = snapshot.instances(name).flatMap((node) => [node.trace.line, node.follow('(array part)').trace.line]);
    assert.deepEqual(lines, Array(6).fill(lineOf(source, `-- ${name.toLowerCase()}`)));
  }
});

test('stacks go through tail calls, C functions and coroutines', needsLua, async (t) => {
  const snapshot = await timelineOf(t, `${MARK}
    local function make(name) mark(name, {}) end
    local function tail() return make('Tail') end
    local function generate() while true do make(coroutine.yield()) end end
    local older = coroutine.create(generate)
    coroutine.resume(older)
    local function left() coroutine.resume(older, 'Left') end
    local function right() coroutine.resume(older, 'Right') end
    porthole.start_timeline()
    tail() pcall(make, 'Protected') left() coroutine.wrap(right)()`);
  assert.equal(stackOf(snapshot.only('Tail')), 'make');
  assert.equal(stackOf(snapshot.only('Protected')), 'make < pcall');
  assert.equal(stackOf(snapshot.only('Left')), 'make < generate < coroutine.resume < left');
  assert.equal(stackOf(snapshot.only('Right')), 'make < generate < coroutine.resume < right < (wrapped coroutine)');
});

test('every stack of a random program is the one that it kept for itself', needsLua, async (t) => {
  // A stack is kept as the digits of a number, so that most calls come and go with no allocation.
  const body = (name, digit) => `function ${name}(path, fuel)
    local here = path * 10 + ${digit}
    for _ = 1, fuel > 0 and 3 or 0 do
      local callee, choice = math.random(2) == 1 and a or b, math.random(12)
      if choice == 1 then mark(spelt(here), {})
      elseif choice <= 3 then return callee(path, fuel - 1)
      elseif choice == 4 then pcall(fail_after, callee, here, fuel - 1)
      elseif choice == 5 then mark(tasks[math.random(12)]() .. spelt(here), table.remove(made))
      else callee(here, fuel - 1) end
    end
  end`;
  const snapshot = await timelineOf(t, `${MARK}local a, b, made, tasks = nil, nil, {}, {}
    local function spelt(path) return (tostring(path):reverse():gsub('.', { ['1'] = 'a', ['2'] = 'b' })) end
    local function fail_after(callee, ...) callee(...) error() end
    ${body('a', 1)} ${body('b', 2)}
    local function c(path)
      made[1] = {} coroutine.yield('c' .. path)
      for _ = 1, #path < 4 and math.random(0, 2) or 0 do c('c' .. path) end
    end
    for i = 1, 12 do tasks[i] = coroutine.wrap(function() while true do c('') end end) end
    math.randomseed(1) porthole.start_timeline()
    for _ = 1, 100 do a(0, 7) end`);
  const marked = snapshot.nodes.filter(({ type, name }) => type === 'object' && /^[abc]+$/.test(name));
  assert.ok(marked.length > 2000);
  for (const { name, trace } of marked) assert.equal(trace.stack.filter((each) => /^[abc]$/.test(each)).join(''), name);
});

test('each of thousands of coroutines is told from the others', needsLua, async (t) => {
  const snapshot = await timelineOf(t, `${MARK}
    local function even() while true do mark('Even', {}) coroutine.yield() end end
    local function odd() while true do mark('Odd', {}) coroutine.yield() end end
    local all = {}
    for i = 1, 1000 do all[i] = coroutine.create(i % 2 == 0 and even or odd) end
    porthole.start_timeline()
    for i = 1001, 2000 do all[i] = coroutine.create(i % 2 == 0 and even or odd) end
    for round = 1, 3 do for i, each in ipairs(all) do
      if i % 7 == round then debug.sethook(each) end
      coroutine.resume(each)
    end end`);
  for (const name of ['Even', 'Odd']) {
    assert.deepEqual(snapshot.instances(name).map(stackOf), Array(3000).fill(`${name.toLowerCase()} < coroutine.resume`));
  }
});

test('a very deep stack keeps its innermost frames, and later ones are whole', needsLua, async (t) => {
  const snapshot = await timelineOf(t, `${MARK}porthole.start_timeline()
    local function dive(n, name) if n == 0 then mark(name, {}) else local _ = {} dive(n - 1, name) end end
    dive(5000, 'Deep') dive(1, 'Shallow')`);
  assert.match(stackOf(snapshot.only('Deep')), /^(dive < ){256,512}\(truncated\)/);
  assert.equal(stackOf(snapshot.only('Shallow')), 'dive < dive');
});

test('a stack that rises and falls, through coroutines, always has its true innermost frames', needsLua, async (t) => {
  const snapshot = await timelineOf(t, `${MARK}local path, goal, goals, a, b = {}, 0, 60
    ${['a', 'b'].map((name) => `function ${name}()
      path[#path + 1] = '${name}'
      while goals > 0 and #path <= goal + 1 do
        if #path > goal then goal, goals = math.random(1, 1500), goals - 1
        elseif math.random(300) == 1 then coroutine.wrap(a)()
        else (math.random(2) == 1 and a or b)() end
      end
      if math.random(20) == 1 then mark('@' .. table.concat(path):reverse(), {}) end
      path[#path] = nil
    end`).join('\n')}
    math.randomseed(1) porthole.start_timeline() a()`);
  const marked = snapshot.nodes.filter(({ type, name }) => type === 'object' && name.startsWith('@'));
  assert.ok(marked.filter(({ name }) => name.length > 600).length > 100);
  for (const { name, trace } of marked) {
    const calls = trace.stack.filter((each) => /^[ab]$/.test(each)).join('');
    if (!trace.stack.includes('(truncated)')) assert.equal(`@${calls}`, name);
    else assert.ok(name.startsWith(`@${calls}`) && trace.stack.length > 256, `${calls} in ${name}`);
  }
});

test('a function that is freed does not lend its name to the next at its address', needsLua, async (t) => {
  const snapshot = await timelineOf(t, `${MARK}porthole.start_timeline()
    for i = 1, 30 do mark('Made', load(('local function f%d() return {} end return (f%d())'):format(i, i))()) collectgarbage() end`);
  assert.equal(new Set(snapshot.instances('Made').map((node) => node.trace.info.name)).size, 30);
});

test('allocation sampling counts what is alive, growth of arrays included', needsLua, async (t) => {
  const target = await runLua(t, `
    local function objects() local all = {} for i = 1, 2^16 do all[i] = {} end return all end
    local function garbage() for _ = 1, 2^16 do local _ = {} end end
    porthole.start_heap_profile { interval = 1024 }
    keep = coroutine.wrap(objects)() garbage()
    porthole.stop_heap_profile('out')`);
  const { head } = JSON.parse(target.read('out'));
  const expected = 2 ** 16 * (56 + 16);
  assert.ok(Math.abs(sampledBytesUnder(head, 'objects') / expected - 1) < 0.1);
  assert.equal(sampledBytesUnder(head, 'garbage'), 0);
});

test('CPU time is charged inside coroutines, however many there are', needsLua, async (t) => {
  const profile = await profileOf(t, `
    local function worker() while true do spin(coroutine.yield()) end end
    local all = {} for i = 1, 500 do all[i] = coroutine.create(worker) coroutine.resume(all[i]) end
    for i = 1, 500, 50 do coroutine.resume(all[i], 0.02) end`);
  assert.ok(profile.count(/^spin < worker < coroutine\.resume < main chunk/) > 20);
  assert.equal(profile.count(/^spin < (?!worker < coroutine\.resume)/), 0);
});

test('time in a C function, and in the collector, is charged there', needsLua, async (t) => {
  const profile = await profileOf(t, `
    local text, heap = ('a'):rep(300), {}
    for i = 1, 1e5 do heap[i] = {} end
    local function repeated(f, ...) local stop = os.clock() + 0.1 repeat f(...) until os.clock() > stop end
    repeated(string.find, text, '.-.-b') collectgarbage('incremental') repeated(collectgarbage)`);
  assert.ok(profile.count(/^string\.find < repeated/) > 10 * profile.count(/^repeated/));
  assert.ok(profile.count(/^\(garbage collector\) < collectgarbage < repeated/) > 10);
  assert.equal(profile.count(/^\(garbage collector\) < string\.find/), 0);
});

test('a sample costs no more in a deep stack, so that an overflow is still reached', needsLua, async (t) => {
  const target = await runLua(t, `
    local function endless() return 1 + endless() end
    porthole.start_cpu_profile { interval = 100 }
    print(select(2, pcall(endless)))`);
  assert.match(target.stdout, /stack overflow/);
});
