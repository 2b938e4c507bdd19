// Profiling with no client: the flags and signals that write files.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import test from 'node:test';
import { CpuProfile, sampledBytesUnder } from './support/profiles.mjs';
import { BALLAST, ITEMS, SPIN } from './support/scripts.mjs';
import { Snapshot } from './support/snapshot.mjs';
import { STAY, launch } from './support/target.mjs';

const BOTH = ['--cpu-prof', '--heap-prof'];
const ON_SIGNAL = '--heapsnapshot-signal=SIGUSR2';
const WORK = `${ITEMS}${SPIN} grow(20000); spin(2e6); spinFor(100);`;

const nodeStyle = (kind, pid, ending) => new RegExp(`^${kind}\\.\\d{8}\\.\\d{6}\\.${pid}\\.0\\.\\d{3}\\.${ending}$`);

function onlyFile(target, ending) {
  const names = target.list(ending);
  assert.equal(names.length, 1, `one ${ending} among ${target.list()}`);
  assert.equal(statSync(target.path(names[0])).mode & 0o077, 0, 'only its owner may read it');
  return names[0];
}

function assertProfilesOfWork(target) {
  const read = (ending) => JSON.parse(target.read(onlyFile(target, ending)));
  assert.ok(new CpuProfile(read('.cpuprofile')).count(/^spin/) > 0);
  assert.ok(sampledBytesUnder(read('.heapprofile').head, 'grow') > 0);
  assert.equal(target.list().length, 3, 'nothing is left but the script and the two profiles');
}

async function nextSnapshot(target) {
  const before = target.list('.heapsnapshot');
  target.process.kill('SIGUSR2');
  const name = await target.until('the snapshot', () =>
    target.list('.heapsnapshot').find((each) => !before.includes(each)),
  );
  return Snapshot.fromFile(target.path(name));
}

test("--cpu-prof and --heap-prof write files with Node's names", async (t) => {
  const target = launch(t, WORK, { flags: [...BOTH, '--heap-prof-interval=4096'] });
  assert.equal((await target.exited()).code, 0);
  assertProfilesOfWork(target);
  assert.match(onlyFile(target, '.cpuprofile'), nodeStyle('CPU', target.process.pid, 'cpuprofile'));
  assert.match(onlyFile(target, '.heapprofile'), nodeStyle('Heap', target.process.pid, 'heapprofile'));
});

test('-dir, -name and -interval', async (t) => {
  const flags = [
    ...BOTH,
    '--cpu-prof-dir=new/ü',
    '--cpu-prof-name',
    'a b.json',
    '--cpu-prof-interval=25000',
    '--heap-prof-dir',
    'new',
    '--heap-prof-name=heap.json',
    '--heap-prof-interval=128',
  ];
  const target = launch(t, WORK, { flags });
  assert.equal((await target.exited()).code, 0);
  const { samples, startTime, endTime } = new CpuProfile(JSON.parse(target.read('new/ü/a b.json')));
  assert.ok(samples.length <= (endTime - startTime) / 25000 + 2);
  assert.ok(JSON.parse(target.read('new/heap.json')).samples.length > 2000);
});

test('a bad value is refused before the script runs', async (t) => {
  const bad = [
    '--cpu-prof-interval=0',
    '--cpu-prof-interval=soon',
    '--heap-prof-interval=-1',
    '--heapsnapshot-signal=SIGNOPE',
    '--heapsnapshot-signal=SIGKILL',
    '--heapsnapshot-near-heap-limit=many',
    '--inspect=127.0.0.1:70000',
  ];
  for (const flag of bad) {
    const target = launch(t, 'console.log("ran")', { flags: [...BOTH, flag] });
    assert.notEqual((await target.exited()).code, 0, flag);
    assert.deepEqual([target.stdout, target.list()], ['', ['main.js']], flag);
    assert.ok(
      flag.split('=').some((part) => target.stderr.includes(part)),
      target.stderr,
    );
  }
});

const ENDINGS = {
  'process.exit': { last: 'process.exit(7);', status: { code: 7, signal: null } },
  'an uncaught error': { last: 'throw new Error("late");', status: { code: 1, signal: null } },
  'Ctrl-C at rest': { last: STAY, signal: 'SIGINT' },
  'SIGTERM in an endless loop': { last: 'console.log("ready"); for (;;);', signal: 'SIGTERM' },
};

for (const [ending, { last, signal, status = { code: null, signal } }] of Object.entries(ENDINGS)) {
  test(`${ending} keeps the profiles and the exit status`, async (t) => {
    const target = launch(t, WORK + last, { flags: [...BOTH, '--heap-prof-interval=4096'] });
    if (signal) {
      await target.prints(/ready/);
      target.process.kill(signal);
    }
    assert.deepEqual(await target.exited(), status);
    assertProfilesOfWork(target);
  });
}

for (const [ending, last] of Object.entries({ 'process.exit': 'if (i === 2e5) process.exit(0);', 'the heap limit': '' })) {
  test(`at ${ending}, the allocation profile has what local variables hold`, async (t) => {
    const source = `function hoard() { const held = []; for (let i = 0; ; i++) { held.push({ i }); ${last} } } hoard();`;
    const target = launch(t, source, { flags: ['--heap-prof', '--heap-prof-interval=16384', '--max-heap-size=20'] });
    await target.exited();
    const { head } = JSON.parse(target.read(onlyFile(target, '.heapprofile')));
    assert.ok(sampledBytesUnder(head, 'hoard') > 4e6);
  });
}

test('each signal writes a snapshot, whole as soon as it has its name', async (t) => {
  const target = launch(t, `${BALLAST}${ITEMS} grow(1); ${STAY}`, { flags: [ON_SIGNAL] });
  await target.prints(/ready/);
  const first = await nextSnapshot(target);
  assert.match(onlyFile(target, '.heapsnapshot'), nodeStyle('Heap', target.process.pid, 'heapsnapshot'));
  assert.equal(
    (await nextSnapshot(target)).only('Item').id,
    first.only('Item').id,
    'ids persist, for the Comparison view',
  );
});

test('a snapshot that is being written when the script ends is finished', async (t) => {
  const target = launch(t, BALLAST + STAY, { flags: [ON_SIGNAL] });
  await target.prints(/ready/);
  target.process.kill('SIGUSR2');
  await target.until('writing to begin', () => target.list().length > 1);
  target.process.kill('SIGTERM');
  await target.exited();
  assert.ok(Snapshot.fromFile(target.path(onlyFile(target, '.heapsnapshot'))).header.node_count > 24000);
});

test('--heapsnapshot-redact leaves out the data', async (t) => {
  const target = launch(t, `${ITEMS} grow(3); ${STAY}`, { flags: [ON_SIGNAL, '--heapsnapshot-redact'] });
  await target.prints(/ready/);
  const heap = await nextSnapshot(target);
  assert.deepEqual([heap.count('Item'), heap.strings.filter((text) => /item-\d/.test(text))], [3, []]);
});

test('the heap limit writes a snapshot of what filled it', async (t) => {
  const source = 'class Hog { fat = new Array(2000).fill(0); } var hogs = []; for (;;) hogs.push(new Hog());';
  const target = launch(t, source, { flags: ['--max-heap-size=32', '--heapsnapshot-near-heap-limit=1'] });
  assert.notEqual((await target.exited()).code, 0);
  assert.match(target.stderr, /heap limit|out of memory/i);
  assert.ok(Snapshot.fromFile(target.path(onlyFile(target, '.heapsnapshot'))).count('Hog') > 1000);
});

test('SIGUSR1 opens the inspector of a busy VM', async (t) => {
  const target = launch(t, 'var answer = 42; console.log("ready"); for (;;);', { flags: ['--inspect-port=0'] });
  await target.prints(/ready/);
  assert.equal(target.stderr, '');
  target.process.kill('SIGUSR1');
  const client = await target.connect();
  target.process.kill('SIGUSR1');
  assert.equal(await client.evaluate('answer'), 42);
});

test('a folder that cannot be made is reported, and the program runs', async (t) => {
  const target = launch(t, 'console.log("ran")', { flags: ['--cpu-prof', '--cpu-prof-dir=main.js/profiles'] });
  await target.exited();
  assert.equal(target.stdout, 'ran\n');
  assert.match(target.stderr, /main\.js\/profiles.*not a directory/i);
});

test('a write that fails is reported, leaves no file, and the program goes on', async (t) => {
  // A limit on file size fails a write as a full disk does, and needs no privileges.
  const target = launch(t, STAY, { flags: [ON_SIGNAL] });
  await target.prints(/ready/);
  target.limit('fsize', 4096);
  target.process.kill('SIGUSR2');
  await target.reports(/\.heapsnapshot.*file too large/i);
  assert.deepEqual(target.list(), ['main.js']);
  target.limit('fsize', 'unlimited');
  assert.ok((await nextSnapshot(target)).header.node_count > 0);
});
