// `porthole record` on demovm and on Node, and the reports on what it saved.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import http from 'node:http';
import { describe, test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { assertFails, output, report } from '../support/cli.mjs';
import { demovm, porthole } from '../support/paths.mjs';
import { Snapshot } from '../support/snapshot.mjs';
import { INSPECT, INSPECT_WAIT, STAY, attach, launch, start } from '../support/target.mjs';
import { peer } from '../support/ticks.mjs';

const SESSIONS = `
class Socket {}
class Session { socket = new Socket(); }
globalThis.cache = new Map();
globalThis.connect = function connect(count) {
  while (count-- > 0) cache.set({}, new Session());
};
function spin() { for (const end = Date.now() + 200; Date.now() < end; ) for (let i = 0; i < 1e4; i++); }
`;

const row = ({ classes }, name) => classes.find((entry) => entry.class === name);

for (const [name, vm] of Object.entries({ demovm, node: peer })) {
  const run = (t, flag, source) => start(t, [vm, flag, 'main.js'], { files: { 'main.js': SESSIONS + source } });

  /** Records a program from its start to its end, and returns the file's path. */
  async function recordWhole(t, kind, source) {
    const target = run(t, INSPECT_WAIT, source);
    await output('record', kind, await target.url(), '-o', target.path('out'));
    return target.path('out');
  }

  describe(name, () => {
    test('snapshots are summed up, compared and explained', async (t) => {
      const target = run(t, INSPECT, `connect(50);${STAY}`);
      await target.prints(/^ready$/m);
      const client = await target.connect();
      const address = new URL(await target.url()).host;
      const [before, after] = [target.path('a.heapsnapshot'), target.path('b.heapsnapshot.gz')];
      const recorder = start(t, [porthole, 'record', 'snapshot', address, '--baseline', before, '-o', after]);
      await recorder.reports(/Recording/);
      await client.evaluate('cache.delete(cache.keys().next().value); connect(20)');
      recorder.process.kill('SIGINT');
      assert.equal((await recorder.exited()).code, 0);

      assert.equal(statSync(before).mode & 0o777, 0o600);
      assert.match(gunzipSync(readFileSync(after)).toString(), /^{"snapshot":/);
      const summary = await report('summary', before);
      const [session, socket] = [row(summary, 'Session'), row(summary, 'Socket')];
      assert.equal(session.count, Snapshot.fromFile(before).count('Session'));
      assert.ok(session.retained >= session.shallow + socket.shallow);

      const diff = await report('diff', before, after);
      assert.deepEqual([diff.ids_agree, row(diff, 'Session').added, row(diff, 'Session').freed], [true, 20, 1]);
      const { paths } = await report('why', after, 'Socket');
      assert.equal(paths[0].count, 69);
      assert.match(paths[0].path, /^global\.cache -> Map -> Session\.socket$/);
      assert.match(await output('why', after, `@${paths[0].example_id}`), /^Socket: 1 object.*Session\.socket/s);
    });

    test('a timeline gives allocation stacks', async (t) => {
      // Node does not end by itself while it records a timeline.
      const file = await recordWhole(t, 'allocations', 'connect(500); process.exit(0);');
      assert.equal((await report('why', file, 'Session')).paths[0].stack[0].function, 'connect');
      assert.match(await output('convert', file, '-o', '-'), /;connect \(\S*main\.js:5\) \d+$/m);
    });

    test('a heap sample names the allocator', async (t) => {
      const { functions } = await report('summary', await recordWhole(t, 'heap-sample', 'connect(30000);'));
      assert.ok(functions.find((entry) => entry.function === 'connect').total > 500_000);
    });

    test('a CPU profile names the hot function and its caller', async (t) => {
      const file = await recordWhole(t, 'cpu', 'function outer() { spin(); }\nouter(); outer();');
      const { functions } = await report('summary', file);
      assert.ok(functions.some((entry) => entry.function === 'spin' && entry.callers[0].function === 'outer'));
    });
  });
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  test(`${signal} ends a recording and keeps it`, async (t) => {
    const { target } = await attach(t);
    const recorder = start(t, [porthole, 'record', 'cpu', await target.url(), '-o', 'out']);
    await recorder.reports(/Recording/);
    recorder.process.kill(signal);
    assert.equal((await recorder.exited()).code, 0);
    assert.equal((await report('summary', recorder.path('out'))).kind, 'cpu');
  });
}

test('a standard error that cannot be written changes no result', async (t) => {
  const { target } = await attach(t);
  const codeOf = async (...args) => (await start(t, ['sh', '-c', 'exec "$@" 2>/dev/full', '-', porthole, ...args]).exited()).code;
  assert.equal(await codeOf('record', 'cpu', await target.url(), '--for', '10ms', '-o', target.path('out')), 0);
  assert.equal(await codeOf('summary', target.path('out')), 0);
  assert.equal(await codeOf('summary', target.path('none')), 2);
  assert.equal(await codeOf(), 2);
});

test('a target that dies leaves an error and no file', async (t) => {
  const { target } = await attach(t);
  const recorder = start(t, [porthole, 'record', 'allocations', await target.url(), '-o', 'out']);
  await recorder.reports(/Recording/);
  target.process.kill('SIGKILL');
  assert.equal((await recorder.exited()).code, 2);
  assert.match(recorder.stderr, /lost the connection/);
  assert.deepEqual(recorder.list(), []);
});

test('a Unix socket is a target', async (t) => {
  const target = launch(t, STAY, { flags: ['--inspect=unix:app.sock'] });
  await target.prints(/^ready$/m);
  await output('record', 'cpu', `unix:${target.path('app.sock')}`, '--for', '10ms', '-o', target.path('out'));
});

test('a target that cannot be used is named, with the cause', async (t) => {
  const { target } = await attach(t);
  const record = (address, out = target.path('out')) => ['record', 'snapshot', address, '-o', out];
  await assertFails(record(`unix:${target.path('none')}`), /cannot connect to unix:.*No such file/);
  await assertFails(record(`${await target.url()}0`), /refused the connection with HTTP 4/);
  await assertFails(record(await target.url(), target.path('no/out')), /cannot write .*no\/out/);

  const server = http.createServer((request, response) => response.end('<html>')).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  await assertFails(record(`127.0.0.1:${server.address().port}`), /no inspector answers/);
});
