// The command line, the process object, and each way in which a program ends.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { demovm } from '../support/paths.mjs';
import { launch, start } from '../support/target.mjs';
import { run, runScript } from './run.mjs';

test('what follows the script is for the script', async (t) => {
  const files = { 'main.js': 'console.log(process.argv.slice(1).join(), process.env.COLOUR)' };
  const result = await run(t, ['--expose-gc', 'main.js', '--help', '-e', 'a b', '[c,d]', ''], { files, env: { COLOUR: 'é=1' } });
  assert.deepEqual(result, { code: 0, stdout: 'main.js,--help,-e,a b,[c,d], é=1\n', stderr: '' });
});

test('code comes from -e, -p or standard input', async (t) => {
  assert.equal((await run(t, ['-e', 'console.log(process.argv[1])', 'first'])).stdout, 'first\n');
  assert.equal((await run(t, ['-p', '[1 + 1]'])).stdout, '[ 2 ]\n');
  assert.equal((await run(t, ['-'], { input: 'console.log("piped")' })).stdout, 'piped\n');
  assert.deepEqual(await run(t, ['-e', '']), { code: 0, stdout: '', stderr: '' });
});

test('--help and --version', async (t) => {
  assert.match((await run(t, ['--help'])).stdout, /Usage: demovm .* SCRIPT [^]*--max-heap-size/);
  assert.match((await run(t, ['--version'])).stdout, /^demovm \d+\.\d+\.\d+\n$/);
});

test('a bad command line is refused, with the cause', async (t) => {
  for (const [args, cause] of [
    [[], /script/],
    [['--no-such-flag', 'main.js'], /--no-such-flag/],
    [['--max-heap-size=0', 'main.js'], /--max-heap-size/],
    [['--max-heap-size=lots', 'main.js'], /lots/],
    [['--cpu-prof=out', 'main.js'], /no value; --cpu-prof-name names/],
    [['--heap-prof=out', 'main.js'], /no value; --heap-prof-name names/],
    [['--prof=out', 'main.js'], /no value; --logfile names/],
    [['absent.js'], /absent\.js: No such file/],
    [['.'], /Is a directory/],
  ]) {
    const { code, stdout, stderr } = await run(t, args, { files: { 'main.js': 'console.log("ran")' } });
    assert.notEqual(code, 0);
    assert.equal(stdout, '');
    assert.match(stderr, cause);
  }
});

test('the console sends its complaints to stderr', async (t) => {
  const source = `console.warn('%d', 1); console.error([2]); console.assert(true, 'no'); console.assert(false, 'yes');
    console.time('t'); console.timeLog('t', 3); console.timeEnd('t'); console.timeEnd('t');
    (function here() { console.trace('at') })()`;
  const { stdout, stderr } = await runScript(t, source);
  assert.match(stdout, /^t: [\d.]+m?s 3\nt: [\d.]+m?s\n$/);
  assert.match(stderr, /^1\n\[ 2 \]\nAssertion failed: yes\nTimer 't' does not exist\nTrace: at\n {4}at here \(main\.js:3:/);
});

test('process.exit ends the program at once, from anywhere', async (t) => {
  for (const source of [
    'try { process.exit(3) } finally { console.log("finally") }',
    'setTimeout(console.log, 1, "timer"); [0].map(() => process.exit(3))',
    'Promise.resolve().then(() => process.exit(3)).finally(() => console.log("later"))',
    'setInterval(() => { process.exitCode = 3; process.exit() })',
    'process.exitCode = 3',
  ]) {
    assert.deepEqual(await runScript(t, source), { code: 3, stdout: '', stderr: '' }, source);
  }
});

test('an uncaught error ends the program, with its place and its stack', async (t) => {
  const source = `setTimeout(console.log, 1e6);\nsetTimeout(function late() {\n  throw new RangeError('far');\n});`;
  const { code, stderr } = await runScript(t, source);
  assert.equal(code, 1);
  assert.match(stderr, /^main\.js:3:3\n {2}throw new RangeError\('far'\);\n {2}\^+\n\nRangeError: far\n {4}at .*late \(main\.js:3:9\)/);
});

test('anything may be thrown or rejected with', async (t) => {
  for (const [source, report] of [
    ['throw { code: 7 }', /Uncaught { code: 7 }/],
    ['throw Object.create(null)', /null prototype/],
    ['(async () => { await 0; null.x })()', /Unhandled promise rejection:\nTypeError/],
    ['Promise.reject("why")', /Unhandled promise rejection:\n.*why/],
  ]) {
    const { code, stderr } = await runScript(t, source);
    assert.equal(code, 1);
    assert.match(stderr, report);
  }
});

test('the heap limit ends the program, whatever fills the heap', async (t) => {
  for (const item of ['new Array(100).fill(0)', '"x".repeat(1e5) + kept.length', 'new ArrayBuffer(1e5)']) {
    const source = `const kept = []; for (;;) try { kept.push(${item}) } catch {}`;
    const { code, stderr } = await run(t, ['--max-heap-size=8', '-e', source]);
    assert.equal(code, 134);
    assert.match(stderr, /heap limit of 8 MB/);
  }
});

test('a program whose reader has gone ends quietly', async (t) => {
  for (const leavesOutputUnread of [false, true]) {
    const target = launch(t, 'console.error("began"); for (;;) console.log("more")');
    if (leavesOutputUnread) {
      target.process.stdout.pause();
      await target.reports(/began/);
      await target.until('a write to block', () => /State:\s+S/.test(readFileSync(`/proc/${target.process.pid}/status`, 'utf8')));
    }
    target.process.stdout.destroy();
    assert.deepEqual(await target.exited(), { code: 141, signal: null });
    assert.equal(target.stderr, 'began\n');
  }
});

test('output that cannot be written is an error', async (t) => {
  const target = start(t, ['sh', '-c', '"$0" -p 1 > /dev/full', demovm]);
  assert.equal((await target.exited()).code, 1);
  assert.match(target.stderr, /No space left/);
});
