// `porthole ticks`, on a real log of Node's and on small ones as people save them.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { CpuProfile } from './support/profiles.mjs';
import { start } from './support/target.mjs';
import { assertAgreesWithNode, logsTicks, peer, tickReport, ticks } from './support/ticks.mjs';

const LOG = `v8-version,11,3,244,0,0
code-creation,JS,0,1,0x1000,64,am3 /lib/crypto.js:108:13,0x9000,*
code-creation,JS,0,1,0x2000,64,montReduce /lib/crypto.js:583:20,0x9100,~
code-creation,Stub,0,1,0x3000,64,copy
code-creation,Stub,0,1,0x4000,64,copy
tick,0x1001,1000000,0,0x0,0,0x2001
tick,0x1002,2000000,0,0x0,0,+0x1000
tick,0x3000,3000000,0,0x0,0,0x1001,0x2001
tick,0x4000,4000000,0,0x0,1,0x2001
`;

/** The path of a file that lasts as long as the test. */
const saved = (t, contents) => start(t, ['true'], { files: { 'a.log': contents } }).path('a.log');

test("agrees with Node's processor on Node's log", async (t) => {
  const source = `
    const words = { 'a b'(i) { return /(\\d+)-x/.test(i + '-y'); } };
    function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
    for (let i = 0; ; i++) { fib(15); JSON.stringify([i]); words['a b'](i); }`;
  const flags = ['--prof', '--no-logfile-per-isolate', '--logfile=v8.log', '--prof-sampling-interval=200'];
  const node = start(t, [peer, ...flags, 'main.js'], { files: { 'main.js': source } });
  await logsTicks(node, 'v8.log', 2000);
  node.process.kill('SIGKILL');
  await node.exited();
  // Node's processor leaves out a last line with no ending, even one that can be read.
  const log = node.read('v8.log');
  writeFileSync(node.path('whole.log'), log.slice(0, log.lastIndexOf('\n') + 1));

  const { ours } = await assertAgreesWithNode(node.path('whole.log'));
  assert.equal(ours.problem_count, 0);
  assert.ok(ours.functions.some((each) => each.function === 'fib' && each.self > 0));
  assert.ok(ours.functions.some(({ kind, name }) => kind === 'native' && name.startsWith('v8::')));
});

test('prints the summary, the flat table, the call profile and the tree', async (t) => {
  const { stdout, stderr } = await ticks(saved(t, LOG));
  assert.equal(stderr, '');
  assert.match(stdout, /^4 ticks from 1\.00 s to 4\.00 s\n/);
  assert.match(stdout, / 2 +50\.0% +75\.0% +\*am3 \/lib\/crypto\.js:108:13\n/);
  assert.match(stdout, / 50\.0% {2}\*am3 crypto\.js:108 <- ~montReduce crypto\.js:583\n/);
  assert.match(stdout, /Stub: copy \{2\} <- ~montReduce/);
  assert.match(stdout, /% {2}Stub: copy\n.*% {4}\*am3 crypto\.js:108\n.*% {6}~montReduce/);
  assert.match((await ticks(saved(t, LOG), '--top', '1')).stdout, /and 2 more/);
});

test('selects by time and by state', async (t) => {
  const log = saved(t, LOG);
  const count = async (...options) => (await tickReport(log, ...options)).ticks;
  assert.equal(await count('--from', '0', '--to', '2s'), 2);
  assert.equal(await count('--from', '1500ms'), 3);
  assert.equal(await count('--state', 'gc'), 1);
  assert.match((await ticks(log, '--state', 'idle')).stdout, /^0 ticks, 4 excluded\n$/);
  await assert.rejects(ticks(log, '--from', 'soon'), /--from: 'soon' is not a time/);
  await assert.rejects(ticks(log, '--from', '2s', '--to', '1s'), /earlier/);
  await assert.rejects(ticks(log, '--state', 'busy'), /busy/);
});

test('reads a log however it was saved', async (t) => {
  const clean = await tickReport(saved(t, LOG));
  const forms = [gzipSync(LOG), `\ufeff${LOG}`, LOG.replaceAll('\n', '\r\n\r\n'), LOG.trimEnd()];
  for (const form of forms) assert.deepEqual(await tickReport(saved(t, form)), clean);
  const cutOff = await tickReport(saved(t, gzipSync(LOG).subarray(0, -8)));
  assert.deepEqual(cutOff.functions, clean.functions);
  assert.match(cutOff.problems[0].message, /cut off/);
});

test('reports wrong rows by line, safely, and refuses what is no log', async (t) => {
  const escape = '\x1b[2J';
  const log = `${LOG}tick,${escape}\ncode-creation,Stub,0,1,0x3000,64,${escape}\ntick,0x3000,1,0,0x0,0\ntick,0x1`;
  const { stdout, stderr } = await ticks(saved(t, log));
  assert.match(stderr, /line 10: the address .* is not a number\n.*line 13: it is cut off\n$/);
  assert.match(stdout, /^5 ticks/);
  assert.ok(!(stdout + stderr).includes(escape));
  await assert.rejects(ticks(saved(t, '{"nodes": []}')), { code: 2, stderr: /a\.log: it is not a tick log/ });
  await assert.rejects(ticks('missing.log'), { code: 2, stderr: /cannot open missing\.log/ });
});

test('writes a profile for DevTools', async (t) => {
  const profile = new CpuProfile(JSON.parse((await ticks(saved(t, LOG), '-o', '-')).stdout));
  assert.deepEqual(profile.stacks, [
    'am3 < montReduce < (root)',
    'am3 < montReduce < (root)',
    'Stub: copy < am3 < montReduce < (root)',
    '(garbage collector) < (root)',
  ]);
  const { url, lineNumber, columnNumber } = profile.nodesOf('am3')[0].callFrame;
  assert.deepEqual([url, lineNumber, columnNumber], ['/lib/crypto.js', 107, 12]);
});
