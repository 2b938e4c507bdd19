// The limits of docs/protocol.md at their real values, in a VM whose memory is capped.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import test from 'node:test';
import { STOP_TRACKING, TAKE_SNAPSHOT } from '../support/client.mjs';
import { sanitized } from '../support/paths.mjs';
import { BALLAST, SPIN } from '../support/scripts.mjs';
import { attach } from '../support/target.mjs';

const MIB = 2 ** 20;
const FULL_SIZE = { skip: sanitized && 'too slow at its real size; the unit tests lower the limit' };

/** Attaches to a VM that can map only so much more memory, so that an unbounded queue fails the test. */
async function attachCapped(t, source, mib = 512) {
  const client = await attach(t, source);
  if (!sanitized) client.target.limit('as', client.target.procStatus('VmSize') * 1024 + mib * MIB);
  return client;
}

async function rawSocket(t, target) {
  const { hostname, port } = new URL(await target.url());
  const socket = net.connect(port, hostname).on('error', () => {});
  t.after(() => socket.destroy());
  await once(socket, 'connect');
  return socket.resume();
}

const assertServes = async (client) => assert.equal(await client.evaluate('1 + 1'), 2);

test('a large message is served, and one over the limit ends its connection', async (t) => {
  const witness = await attachCapped(t);
  assert.equal(await witness.evaluate(`"${'x'.repeat(MIB)}".length`), MIB);
  const client = await witness.target.connect();
  client.socket.send(' '.repeat(17 * MIB));
  assert.equal((await client.closed).code, 1009);
  await assertServes(witness);
});

test('deep JSON is refused, coming in or going out', async (t) => {
  const client = await attachCapped(t);
  client.socket.send(`{"id":900,"method":"Runtime.enable","params":{"a":${'['.repeat(1e6)}`);
  const { error } = await client.until('the refusal', () => client.strays[0]);
  assert.match(JSON.stringify(error), /deep|depth|nest/i);
  await assert.rejects(client.evaluate('let deep = []; for (let i = 0; i < 1e5; i++) deep = [deep]; deep'), {
    code: -32000,
  });
  await assertServes(client);
});

test('the 65th client is refused until another leaves', async (t) => {
  const first = await attachCapped(t);
  const { target } = first;
  for (let count = 1; count < 64; count++) await target.connect();
  await assert.rejects(target.connect(), /503/);
  await first.close();
  await assertServes(await target.until('room', () => target.connect().catch(() => false)));
});

test('connections that never finish their handshake keep nobody out, and are dropped', async (t) => {
  const { target } = await attachCapped(t);
  const sockets = [];
  for (let count = 0; count < 200; count++) sockets.push(await rawSocket(t, target));
  sockets.at(-1).write('GET /json HTTP/1.1\r\nHost: local');
  await assertServes(await target.until('a way in', () => target.connect().catch(() => false)));
  await target.until('them to be dropped', () => sockets.every((socket) => socket.destroyed));
});

test('bytes that are not HTTP, and endless headers, end their connection', async (t) => {
  const client = await attachCapped(t);
  for (const bytes of ['\x16\x03\x01\x02\x00 hello', `GET /json HTTP/1.1\r\nX: ${'x'.repeat(MIB)}`]) {
    const socket = await rawSocket(t, client.target);
    socket.write(bytes);
    await client.until('the connection to end', () => socket.destroyed);
  }
  await assertServes(client);
});

test('a client that never reads its replies cannot fill the memory', async (t) => {
  const witness = await attachCapped(t, 'var page = "x".repeat(2 ** 20), served = 0;');
  const deaf = await witness.target.connect();
  deaf.socket.pause();
  for (let i = 0; i < 2000; i++) deaf.request('Runtime.evaluate', { expression: 'served++, page' });
  let served;
  await witness.until('its requests to stop running', async () => {
    const before = served;
    served = await witness.evaluate('served');
    return served > 0 && served === before;
  });
  assert.ok(served < 200, `${served} MiB of replies were made`);
});

test('snapshots that pile up unread are refused or wait, and each is answered', async (t) => {
  const witness = await attachCapped(t, BALLAST);
  const greedy = await witness.target.connect();
  greedy.socket.pause();
  const replies = Array.from({ length: sanitized ? 6 : 30 }, () =>
    greedy.request(TAKE_SNAPSHOT).then(({ error }) => error),
  );
  assert.ok((await witness.takeSnapshot()).header.node_count > 24000);
  greedy.socket.resume();
  const errors = (await Promise.all(replies)).filter(Boolean);
  assert.ok(errors.length < replies.length);
  for (const { message } of errors) assert.match(message, /too many/i);
});

test('no more than 16 snapshots wait for all clients together', FULL_SIZE, async (t) => {
  const witness = await attachCapped(t, `${BALLAST} var asked = 0;`, 1024);
  const deaf = [];
  for (let count = 1; count <= 4; count++) {
    const client = await witness.target.connect();
    deaf.push(client);
    client.socket.pause();
    for (let i = 0; i < 4; i++) client.request(TAKE_SNAPSHOT);
    client.request('Runtime.evaluate', { expression: 'asked++' });
    await witness.until('the captures', async () => (await witness.evaluate('asked')) === count);
  }
  await assert.rejects(witness.takeSnapshot(), /Too many snapshots are waiting for their clients/);
  deaf[0].vanish();
  await witness.until('room', async () => !(await witness.request(TAKE_SNAPSHOT)).error);
});

test('requests past the 10,000 that wait are refused at once, and the rest are answered', async (t) => {
  const witness = await attachCapped(t, 'var blocked = true, blocking = false;');
  const client = await witness.target.connect();
  client.request('Runtime.evaluate', { expression: 'for (blocking = true; blocked; );' });
  await witness.until('the loop', () => witness.evaluate('blocking'));
  const replies = Array.from({ length: 10_001 }, () => client.request('Runtime.getIsolateId'));
  assert.match((await replies.pop()).error.message, /Too many requests/);
  await witness.evaluate('blocked = false');
  assert.ok((await Promise.all(replies)).every(({ result }) => result.id));
});

test('a client holds a million remote objects, and more once it has released some', FULL_SIZE, async (t) => {
  const client = await attachCapped(t, 'var rows = Array.from({ length: 100_000 }, () => ({}));', 1024);
  const list = async (objectGroup) => {
    const { objectId } = await client.remote('rows', { objectGroup });
    return (await client.request('Runtime.getProperties', { objectId, ownProperties: true })).error;
  };
  for (let round = 0; round < 9; round++) assert.equal(await list(`group ${round}`), undefined);
  assert.match((await list('last')).message, /too many remote objects/);
  await client.call('Runtime.releaseObjectGroup', { objectGroup: 'group 0' });
  assert.equal(await list('last'), undefined);
});

test('a very deep stack is cut with a marker in each kind of profile', async (t) => {
  const client = await attachCapped(t, `${SPIN} var kept; function dive(n) { n ? dive(n - 1) : (kept = [spinFor(20)]); }`);
  await client.startProfiler(100);
  await client.call('HeapProfiler.startSampling', { samplingInterval: 1, stackDepth: 1e6 });
  await client.evaluate('dive(5000)');
  const depthOf = (node) => 1 + Math.max(0, ...node.children.map(depthOf));
  const { profile: heap } = await client.call('HeapProfiler.stopSampling');
  const { profile: cpu } = await client.call('Profiler.stop');
  assert.ok(depthOf(heap.head) <= 1025 && cpu.nodes.length < 2000);
  for (const profile of [heap, cpu]) assert.match(JSON.stringify(profile), /\(truncated\)/);
});

for (const [name, start, stop, source] of [
  [
    'sampling',
    ['HeapProfiler.startSampling', { samplingInterval: 1, includeObjectsCollectedByMinorGC: true }],
    'HeapProfiler.stopSampling',
    'function wander() { for (let i = 0; i < 1e5; i++) kept = { i }; }',
  ],
  [
    'a timeline',
    ['HeapProfiler.startTrackingHeapObjects', { trackAllocations: true }],
    STOP_TRACKING,
    `let path = 0;
     const left = (n, bits) => turn(n, bits), right = (n, bits) => turn(n, bits);
     const turn = (n, bits) => (n ? (bits & 1 ? left : right)(n - 1, bits >> 1) : (kept = {}));
     function wander() { for (let i = 0; i < 2000; i++) turn(100, path++); }`,
  ],
]) {
  test(`${name} that is left on ends at its limit, says so, and keeps what it has`, FULL_SIZE, async (t) => {
    const client = await attachCapped(t, `var kept; ${source}`, 2048);
    await client.call(...start);
    await client.evaluate('var timer = setInterval(wander, 0)');
    const { type, args } = await client.event('Runtime.consoleAPICalled');
    assert.equal(type, 'warning');
    assert.match(args[0].value, /reached the limit.*Stop it to get what it has/);
    await client.target.reports(/reached the limit/);
    await client.evaluate('clearInterval(timer)');
    const { result, chunks = [JSON.stringify(result.profile.head)] } = await client.request(stop);
    assert.ok(result && chunks.some((chunk) => chunk.includes('wander')));
    t.diagnostic(`peak ${client.target.procStatus('VmHWM') >> 10} MiB`);
  });
}
