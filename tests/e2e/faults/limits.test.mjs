// The limits of docs/protocol.md at their real values, and a machine that runs out of things.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import net from 'node:net';
import test from 'node:test';
import { TAKE_SNAPSHOT } from '../support/client.mjs';
import { sanitized } from '../support/paths.mjs';
import { BALLAST } from '../support/scripts.mjs';
import { STAY, attach, launch } from '../support/target.mjs';

const MIB = 2 ** 20;
const O_CLOEXEC = 0o2000000;

/** Attaches to a VM that can map only so much more memory, so that an unbounded queue fails the test. */
async function attachCapped(t, source) {
  const client = await attach(t, source);
  if (!sanitized) client.target.limit('as', client.target.procStatus('VmSize') * 1024 + 512 * MIB);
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

test(
  'out of memory in a capture: an error, a line on stderr, and a program that goes on',
  { skip: sanitized && 'limits memory' },
  async (t) => {
    const client = await attach(t, 'var many = []; for (let i = 0; i < 3e6; i++) many.push({ i }); gc();');
    const { target } = client;
    await assertServes(client);
    target.limit('as', target.procStatus('VmSize') * 1024 + 4 * MIB);
    assert.match((await client.request(TAKE_SNAPSHOT)).error.message, /memory/i);
    await target.reports(/memory/i);
    target.limit('as', 'unlimited');
    await client.evaluate('many.length = 10');
    assert.ok((await client.takeSnapshot()).header.node_count > 0);
  },
);

test(
  'out of descriptors: clients stay, and new ones get in once there is room',
  { skip: sanitized && 'limits descriptors' },
  async (t) => {
    const witness = await attach(t);
    const { target } = witness;
    target.limit('nofile', 3);
    const late = target.connect();
    await target.reports(/too many open files/i);
    await assertServes(witness);
    target.limit('nofile', 256);
    await assertServes(await late);
  },
);

test("the agent's descriptors close on exec, and it takes over no signal", async (t) => {
  const client = await attach(t);
  await client.startProfiler();
  await client.startTracking();
  const plain = launch(t, STAY);
  await plain.prints(/ready/);

  const proc = (target, file) => readFileSync(`/proc/${target.process.pid}/${file}`, 'utf8');
  const sockets = client.target.descriptors().filter(({ path }) => /^(socket|anon_inode):/.test(path));
  assert.ok(sockets.length >= 2);
  for (const { fd, path } of sockets) {
    assert.ok(parseInt(/flags:\s*(\d+)/.exec(proc(client.target, `fdinfo/${fd}`))[1], 8) & O_CLOEXEC, path);
  }
  // glibc keeps the signals from 32 on for its threads.
  const handled = (target) =>
    proc(target, 'status')
      .match(/^Sig(Ign|Cgt):.*/gm)
      .map((line) => parseInt(line.slice(-8), 16) & 0x7fffffff);
  assert.deepEqual(handled(client.target), handled(plain));
});
