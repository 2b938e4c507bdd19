// The agent as a guest in a process: memory and descriptors that run out, and what it leaves alone.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { STOP_TRACKING, TAKE_SNAPSHOT, chunkTexts } from '../support/client.mjs';
import { demovm, sanitized } from '../support/paths.mjs';
import { Snapshot } from '../support/snapshot.mjs';
import { STAY, attach, launch, start } from '../support/target.mjs';

const MIB = 2 ** 20;
const O_CLOEXEC = 0o2000000;

const assertServes = async (client) => assert.equal(await client.evaluate('1 + 1'), 2);

for (const method of [TAKE_SNAPSHOT, STOP_TRACKING]) {
  test(
    `out of memory at any point of ${method}: an error, a line on stderr, and a program that goes on`,
    { skip: sanitized && 'limits memory' },
    async (t) => {
      const client = await attach(t, 'class Kept {} var many = [], notes = new WeakMap();');
      const { target } = client;
      if (method === STOP_TRACKING) await client.startTracking();
      await client.evaluate('for (let i = 0; i < 3e5; i++) notes.set(many[i] = { i }, [i]); many[0] = new Kept(), 0');
      // The timeline's next full collection is then far off, so the limit does not fall in its middle.
      await client.call('HeapProfiler.collectGarbage');
      const mapped = target.procStatus('VmSize') * 1024;
      let failures = 0;
      let reply;
      for (; ; failures++) {
        target.limit('as', mapped + failures * 2 * MIB);
        reply = await client.request(method);
        if (!reply.error) break;
        client.chunks = [];
        assert.match(reply.error.message, /Out of memory/);
      }
      target.limit('as', 'unlimited');
      assert.equal(await client.evaluate('notes.get(many[299_999])[0]'), 299_999);
      assert.ok(failures >= 3);
      await target.reports(/Out of memory/);
      const kept = Snapshot.fromTexts(chunkTexts(reply.chunks)).only('Kept');
      assert.equal(Boolean(kept.trace), method === STOP_TRACKING, `the recording is kept:\n${target.stderr}`);
    },
  );
}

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

for (const closed of ['>&-', '<&- >&-', '>&- 2>&-']) {
  test(`started with ${closed}, the script's output goes into no profile`, async (t) => {
    const script = 'console.log("stray"); console.error("stray")';
    const target = start(t, ['sh', '-c', `"$0" --prof --logfile=v8.log main.js ${closed}`, demovm], { files: { 'main.js': script } });
    assert.equal((await target.exited()).code, 0);
    assert.doesNotMatch(target.read('v8.log'), /stray/);
  });
}
