// A program behaves the same with the module as without, and can end in any way.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import test from 'node:test';
import { TAKE_SNAPSHOT } from '../support/client.mjs';
import { attachLua, launchLua, lua, luaEnvironment, needsLua, runLua } from '../support/lua.mjs';
import { build } from '../support/paths.mjs';
import { CpuProfile, sampledBytes } from '../support/profiles.mjs';
import { Snapshot } from '../support/snapshot.mjs';
import { start } from '../support/target.mjs';

const EVERY_RECORDING = { PORTHOLE_CPU_PROFILE: 'cpu', PORTHOLE_HEAP_PROFILE: 'samples', PORTHOLE_TIMELINE: 'timeline', PORTHOLE_SNAPSHOT: 'heap' };

for (const [mask, count] of [['', 1000], ['', 1e6], ['l', 0], ['cr', 0], ['crl', 7]]) {
  test(`debug.sethook(f, '${mask}', ${count}) gets the same events while profiled`, needsLua, async (t) => {
    const target = await runLua(t, `
      local function step(i) return i % 3 end
      local function run()
        local events = { call = 0, ['return'] = 0, line = 0, count = 0 }
        local function hook(event) events[event] = events[event] + 1 end
        debug.sethook(hook, '${mask}', ${count})
        for i = 1, ${mask ? 5e4 : 5e5} do step(i) assert(debug.gethook() == hook) end
        debug.sethook()
        print(events.call, events['return'], events.line, events.count)
      end
      run()
      porthole.start_cpu_profile { interval = 100 }
      run()
      porthole.stop_cpu_profile('cpu')`);
    const [plain, profiled] = target.stdout.trim().split('\n');
    assert.equal(profiled, plain);
    assert.ok(new CpuProfile(JSON.parse(target.read('cpu'))).count(/run/) > 0);
  });
}

const ENDINGS = { 'its last line': ['', 0], 'os.exit': ['os.exit(3)', 3], 'os.exit that closes': ['os.exit(4, true)', 4],
  'os.exit in a coroutine': ['coroutine.wrap(os.exit)(false)', 1], 'an error': ['error("no")', 1],
  'os.exit in a finalizer': ['setmetatable({}, { __gc = function() os.exit(5) end }) collectgarbage()', 5],
  'os.exit in a generational step': ['collectgarbage("generational") setmetatable({}, { __gc = function() os.exit(6, true) end }) while true do local _ = {} end', 6],
  'os.exit while the state closes': ['last = setmetatable({}, { __gc = function() os.exit(7) end })', 7] };

for (const [name, [ending, code]] of Object.entries(ENDINGS)) {
  const source = `kept = setmetatable({ ('x'):rep(1e6) }, { __name = 'Kept' }) setmetatable({}, { __name = 'Garbage' }) ${ending}`;

  test(`the files are written when a program ends by ${name}`, needsLua, async (t) => {
    const target = launchLua(t, source, { env: { ...EVERY_RECORDING, PORTHOLE_INSPECT: '0' } });
    assert.deepEqual(await target.exited(), { code, signal: null });
    const snapshot = Snapshot.fromFile(target.path('heap'));
    assert.deepEqual([snapshot.count('Kept'), snapshot.count('Garbage')], [1, 0]);
    assert.equal(Snapshot.fromFile(target.path('timeline')).only('Kept').trace.info.name, 'main chunk');
    assert.ok(sampledBytes(JSON.parse(target.read('samples')).head) >= 1e6);
    new CpuProfile(JSON.parse(target.read('cpu')));
  });

  test(`a client is still served when a program ends by ${name}`, needsLua, async (t) => {
    const target = launchLua(t, source, { env: { PORTHOLE_INSPECT_WAIT: '0' } });
    const client = await target.connect();
    // A timeline's own collections could run the finalizer, and then nobody is waited for.
    const tracks = !ending.includes('__gc');
    if (tracks) await client.startTracking();
    await client.call('Runtime.runIfWaitingForDebugger');
    await target.reports(/Waiting for the debugger to disconnect/);
    (await (tracks ? client.stopTracking() : client.takeSnapshot())).only('Kept');
    assert.equal(await client.evaluate('#kept[1]'), 1e6);
    await client.close();
    assert.deepEqual(await target.exited(), { code, signal: null });
  });
}

const EXITS_WHILE_SERVING = {
  'the Console': (exit) => exit,
  'a finalizer that a snapshot runs': (exit) => `collectgarbage('stop') setmetatable({}, { __gc = function() ${exit} end })`,
};

for (const [name, sourceFor] of Object.entries(EXITS_WHILE_SERVING)) {
  for (const exit of ['os.exit(5)', 'os.exit(5, true)']) {
    test(`${exit} from ${name} ends the program, while snapshots stream`, needsLua, async (t) => {
      const client = await attachLua(t, 'kept = {} for i = 1, 3e4 do kept[i] = {} end', { env: { PORTHOLE_CPU_PROFILE: 'cpu' } });
      await client.startTracking();
      client.request(TAKE_SNAPSHOT);
      client.request('Runtime.evaluate', { expression: sourceFor(exit) });
      client.request(TAKE_SNAPSHOT);
      assert.deepEqual(await client.target.exited(), { code: 5, signal: null });
      new CpuProfile(JSON.parse(client.target.read('cpu')));
    });
  }
}

test('os.exit from a finalizer that a timeline runs writes the files', needsLua, async (t) => {
  const source = `collectgarbage('stop') coroutine.wrap(function() setmetatable({}, { __gc = function() os.exit(5, true) end }) end)()
    while true do local _ = tostring(1) end`;
  const target = launchLua(t, source, { env: EVERY_RECORDING });
  assert.deepEqual(await target.exited(), { code: 5, signal: null });
  for (const name of ['heap', 'timeline']) Snapshot.fromFile(target.path(name));
});

test('a mistake is a Lua error that names its cause, and loses nothing', needsLua, async (t) => {
  const mistakes = {
    'porthole.stop_timeline("x")': /no timeline is being recorded/,
    'porthole.start_cpu_profile()': /CPU profile is already being recorded/,
    'porthole.stop_cpu_profile("missing/cpu")': /missing\/cpu.*No such file/,
    'porthole.start_heap_profile { interval = -1 }': /interval must be between/,
    'porthole.start_heap_profile { interval = "x" }': /interval must be a number/,
    'porthole.start_heap_profile { 512 }': /unknown option '1'/,
    'porthole.snapshot("x", { redcat = true })': /unknown option 'redcat'/,
    'porthole.snapshot()': /string expected/,
    'porthole.snapshot("a\\0b")': /zero byte/,
    'porthole.listen("127.0.0.1:99999")': /99999/,
    'porthole.wait()': /call listen before wait/,
    'debug.sethook(1, 2, {})': /bad argument #\d to '(debug\.)?sethook'/,
    'local e setmetatable({}, { __gc = function() _, e = pcall(porthole.snapshot, "x") end }) collectgarbage() error(e)': /inside a finalizer/,
  };
  const tries = Object.keys(mistakes).map((code) => `print(select(2, pcall(function() ${code} end)))`);
  const target = await runLua(t, `porthole.start_cpu_profile()\n${tries.join('\n')}\nporthole.stop_cpu_profile('cpu')`);
  const messages = target.stdout.split('\n');
  Object.values(mistakes).forEach((pattern, at) => assert.match(messages[at], pattern));
  assert.deepEqual(target.list(), ['cpu', 'main.lua']);
});

test('a file that cannot be written is refused before the program runs', needsLua, async (t) => {
  const target = launchLua(t, 'print "ran"', { env: { PORTHOLE_SNAPSHOT: 'missing/heap' } });
  assert.equal((await target.exited()).code, 1);
  assert.match(target.stderr, /PORTHOLE_SNAPSHOT: cannot write \S+missing\/heap/);
  assert.equal(target.stdout, '');
});

test('another release of Lua is refused by name', { skip: needsLua.skip || (!existsSync('/usr/bin/lua5.1') && 'there is no lua5.1') }, async (t) => {
  const target = start(t, ['/usr/bin/lua5.1', '-l', 'porthole'], { env: luaEnvironment });
  assert.equal((await target.exited()).code, 1);
  assert.match(target.stderr, /needs Lua 5\.4\.4 or a later 5\.4, but runs in Lua 5\.1\.\d\n/);
});

test('a C program attaches with one call, and is served while it polls', needsLua, async (t) => {
  const target = start(t, [`${build}/bin/example-lua`, '127.0.0.1:0']);
  const client = await target.connect();
  await client.startTracking();
  await client.until('two orders', () => client.evaluate('seen = seen or #orders; return #orders > seen + 1'));
  const traced = (await client.stopTracking()).instances('Order').findLast((order) => order.trace);
  assert.deepEqual(traced.trace.stack, ['take_orders', '(root)']);
  await client.evaluate('closed = true');
  await client.close();
  assert.deepEqual(await target.exited(), { code: 0, signal: null });
});

// Debian installs luacheck for Lua 5.1 only, but it is written for every release.
const SHARED = '/usr/share/lua';
const LUACHECK = { skip: needsLua.skip || (!existsSync(`${SHARED}/5.1/luacheck`) && 'lua-check is not installed') };

test('luacheck reports the same of Penlight under every recording', LUACHECK, async (t) => {
  const files = process.env.PORTHOLE_LONG ? [`${SHARED}/5.4/pl`] : ['class', 'List', 'Date'].map((name) => `${SHARED}/5.4/pl/${name}.lua`);
  const env = { ...luaEnvironment, LUA_PATH: `${SHARED}/5.1/?.lua;${SHARED}/5.1/?/init.lua`, LUA_CPATH: `${luaEnvironment.LUA_CPATH.slice(0, -1)}/usr/lib/x86_64-linux-gnu/lua/5.4/?.so;;` };
  const run = (flags, more) => start(t, [lua, ...flags, '/usr/bin/luacheck', '--no-color', ...files], { env: { ...env, ...more } });
  const [plain, recorded] = [run([]), run(['-l', 'porthole'], { ...EVERY_RECORDING, PORTHOLE_CHECK_HOST: '1' })];
  assert.deepEqual(await recorded.exited(), await plain.exited());
  assert.match(plain.stdout, /^Total: /m);
  assert.equal(recorded.stdout, plain.stdout);
  assert.equal(recorded.stderr, '');
  // Only without the checks are freed blocks kept and used again.
  const unchecked = run(['-l', 'porthole'], EVERY_RECORDING);
  assert.deepEqual([await unchecked.exited(), unchecked.stdout], [plain.status, plain.stdout]);
  assert.ok(new CpuProfile(JSON.parse(recorded.read('cpu'))).count(/ < parser\.parse < /) > 0);
  assert.equal(Snapshot.fromFile(recorded.path('timeline')).count('(not reported by the host)', 'synthetic'), 0);
});
