// Names and paths from scripts stay text in JSON, in tick logs and in the terminal.
import assert from 'node:assert/strict';
import test from 'node:test';
import { output } from '../support/cli.mjs';
import { demovm } from '../support/paths.mjs';
import { INSPECT, STAY, start } from '../support/target.mjs';
import { logsTicks, tickReport } from '../support/ticks.mjs';

const NAME = '"\\,\ntick,\u001b[2J\u009b\u202e</script>%s{}';
const FILE = `${NAME.replace('/', '')}.js`;
// eslint-disable-next-line no-control-regex
const ACTS_ON_A_TERMINAL = /[\u0000-\u0009\u000b-\u001f\u007f-\u009f\u202e]/;

const SOURCE = `
  const name = ${JSON.stringify(NAME)};
  const Named = { [name]: class {} }[name];
  var kept = { [name]: [] };
  const work = { ${JSON.stringify(NAME)}() { for (let i = 0; i < 2e4; i++) kept[name][i] = new Named(); } }[name];
  setInterval(work, 1);
  work();
  ${STAY}`;

async function run(t, ...flags) {
  const target = start(t, [demovm, ...flags, FILE], { files: { [FILE]: SOURCE } });
  await target.prints(/ready/);
  return target;
}

test('a client gets them exactly', async (t) => {
  const target = await run(t, INSPECT);
  const [{ title, url }] = JSON.parse((await target.get('/json/list')).body);
  assert.deepEqual([title, url], [`demovm ${FILE}`, target.path(FILE)]);

  const client = await target.connect();
  await client.call('Debugger.enable');
  assert.equal((await client.event('Debugger.scriptParsed')).url, target.path(FILE));
  assert.equal((await client.remote('kept[name][0]')).className, NAME);
  await client.call('HeapProfiler.startSampling', { samplingInterval: 64 });
  await client.evaluate('work()');
  const frames = (node) => [node.callFrame, ...node.children.flatMap(frames)];
  const { profile } = await client.call('HeapProfiler.stopSampling');
  assert.ok(frames(profile.head).some((frame) => frame.functionName === NAME && frame.url === target.path(FILE)));
  assert.ok((await client.takeSnapshot()).instances(NAME).length >= 2e4);
  assert.doesNotMatch(target.stderr, ACTS_ON_A_TERMINAL);
});

test('files keep them, and reports spell them out', async (t) => {
  const profiles = ['--prof', '--logfile=v8.log', '--cpu-prof', '--heap-prof', '--heap-prof-interval=1024'];
  const target = await run(t, ...profiles, '--heapsnapshot-signal=SIGUSR2');
  await logsTicks(target, 'v8.log', 200);
  target.process.kill('SIGUSR2');
  await target.reports(/Wrote snapshot/);
  target.process.kill('SIGTERM');
  await target.exited();

  const { functions } = await tickReport(target.path('v8.log'));
  assert.ok(functions.some(({ name }) => name.includes(`${NAME} ${target.path(FILE)}`)));
  const file = (ending) => target.path(target.list(ending)[0]);
  for (const command of [
    ['ticks', file('.log')],
    ['summary', file('.cpuprofile')],
    ['summary', file('.heapprofile')],
    ['summary', file('.heapsnapshot')],
    ['why', file('.heapsnapshot'), NAME],
  ]) {
    const text = await output(...command);
    assert.match(text, /\\ntick,\\u001b/, command.join(' '));
    assert.doesNotMatch(text, ACTS_ON_A_TERMINAL, command.join(' '));
  }
});
