// `porthole leaks` on each script of leaky/ and healthy/. Each defines round(), and a leaky one
// marks the line at fault with the word "leaks".
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { describe, test } from 'node:test';
import { assertFails, cli } from '../support/cli.mjs';
import { LUA_STAY, launchLua, needsLua } from '../support/lua.mjs';
import { demovm, sanitized } from '../support/paths.mjs';
import { INSPECT, STAY, launch, start } from '../support/target.mjs';
import { peer } from '../support/ticks.mjs';
import { until } from '../support/wait.mjs';

const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');
const scripts = (folder) => readdirSync(new URL(folder, import.meta.url)).map((name) => `${folder}/${name}`);
const lineAtFault = (name) => read(name).split('\n').findIndex((line) => line.endsWith(' leaks')) + 1;
const needs = (name) => (name.endsWith('.lua') ? needsLua : {});

async function serve(t, name, { vm = demovm, then = '' } = {}) {
  const target = name.endsWith('.lua')
    ? launchLua(t, read(name) + LUA_STAY, { env: { PORTHOLE_INSPECT: '127.0.0.1:0' } })
    : start(t, [vm, INSPECT, 'main.js'], { files: { 'main.js': `${read(name)}globalThis.round = round;${then}${STAY}` } });
  await target.prints(/^ready$/m);
  return target.url();
}

async function leaksOf(url, ...options) {
  const { code, stdout, stderr } = await cli('leaks', url, '--json', ...options);
  assert.equal(stderr, '');
  const { leaks } = JSON.parse(stdout);
  assert.equal(code, leaks.length > 0 ? 1 : 0);
  return leaks;
}

// A fixed number of rounds makes the verdict the same on a slow machine.
const rounds = (count) => ['--run', 'round()', '--rounds', String(count)];

describe('the first finding is the line at fault', { concurrency: 2 }, () => {
  for (const name of scripts('leaky')) {
    test(name, needs(name), async (t) => {
      const [{ site }] = await leaksOf(await serve(t, name), ...rounds(300));
      assert.match(site.file, /main\.(js|lua)$/);
      assert.deepEqual([site.line, site.exact], [lineAtFault(name), true]);
    });
  }
});

describe('a healthy program has no finding', { concurrency: 2, skip: sanitized && 'too slow' }, () => {
  for (const name of scripts('healthy')) {
    test(name, needs(name), async (t) => assert.deepEqual(await leaksOf(await serve(t, name), ...rounds(2500)), []));
  }
});

test('with no options, the report has the class, the growth, the line and the path', async (t) => {
  const name = 'leaky/unbounded-map.js';
  const { code, stdout } = await cli('leaks', await serve(t, name), '--run', 'round()');
  assert.equal(code, 1);
  assert.match(stdout, /^1\. Session: \+1 object, \+\d+ B per round$/m);
  assert.match(stdout, new RegExp(`allocated +/.*main.js:${lineAtFault(name)} in round$`, 'm'));
  assert.match(stdout, /held by .*sessions.* -> Map/);
});

test('a program that works by itself is watched', async (t) => {
  const url = await serve(t, 'leaky/listeners.js', { then: 'setInterval(round, 20);' });
  // On a busy machine the program may stand still for a whole short round.
  const leak = await until('a finding', async () => (await leaksOf(url, '--for', '1s'))[0]);
  assert.equal(leak.class, 'Function');
});

test('Node gives the function, and the line if what leaks is a closure', async (t) => {
  const inNode = async (name) => leaksOf(await serve(t, name, { vm: peer }), ...rounds(100));
  const [[timer], [listener], none] = await Promise.all(
    ['leaky/timers.js', 'leaky/listeners.js', 'healthy/promises.js'].map(inNode),
  );
  assert.deepEqual([timer.class, timer.site.function, timer.site.exact], ['Timeout', 'round', false]);
  assert.equal(listener.site.line, lineAtFault('leaky/listeners.js'));
  assert.deepEqual(none, []);
});

test('an expression that throws is an error', async (t) => {
  await assertFails(['leaks', await serve(t, 'healthy/pool.js'), '--run', 'missing()'], /threw ReferenceError: missing/);
});

test('a function that is named but not called gets no verdict', async (t) => {
  const address = await serve(t, 'healthy/pool.js');
  for (const name of ['round', 'globalThis.round']) await assertFails(['leaks', address, '--run', name], /mean '\S*round\(\)'/);
});

test('a program that ends early gets no verdict', async (t) => {
  const target = launch(t, '', { flags: ['--inspect-wait=127.0.0.1:0'] });
  await assertFails(['leaks', await target.url(), '--for', '1h'], /program ended/);
});
