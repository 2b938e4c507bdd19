// Scripts that are malformed, that run away, or that an editor saved in its own way.
import assert from 'node:assert/strict';
import test from 'node:test';
import { run, runScript } from './run.mjs';

test('a syntax error shows its file, line and column, and nothing runs', async (t) => {
  const broken = 'console.log("ran");\nlet é = 1 +* 2;\n';
  const excerpt = ':2:12\nlet é = 1 +* 2;\n           ^\n\nSyntaxError: ';
  for (const [source, files, place] of [
    [broken, {}, 'main.js'],
    ['require("./part")', { 'part.js': broken }, 'part.js'],
  ]) {
    const { code, stdout, stderr } = await runScript(t, source, files);
    assert.deepEqual([code, stdout], [1, '']);
    assert.ok(stderr.startsWith(place + excerpt), stderr);
  }
});

test('a malformed regular expression is found before the script runs', async (t) => {
  const { stdout, stderr } = await runScript(t, 'console.log("ran");\nif (0) /(a/;');
  assert.equal(stdout, '');
  assert.match(stderr, /^main\.js:2:8\n[^]*SyntaxError: Invalid regular expression: \/\(a\/: Unterminated group/);
});

test('what is left out is refused by name, with its line', async (t) => {
  for (const [code, feature] of [
    ['import x from "x"', /ES modules/i],
    ['export default 1', /ES modules/i],
    ['with ({}) {}', /with/],
    ['eval("1")', /direct .?eval/i],
    ['1n', /BigInt/],
    ['BigInt(1)', /BigInt/],
    ['async function* f() {}', /async generator/i],
    ['new Proxy({}, {})', /Proxy/],
    ['new FinalizationRegistry(() => {})', /FinalizationRegistry/],
    ['Atomics.load', /Atomics/],
    ['Intl.Collator', /Intl/],
  ]) {
    const { stderr } = await runScript(t, `\n${code}`);
    assert.match(stderr, /^main\.js:2:/);
    const message = /^\w+Error: .*/m.exec(stderr)[0];
    assert.match(message, feature);
    assert.match(message, /not support/);
  }
});

test('a file runs the same however it was saved', async (t) => {
  const lines = ['const größe = `é', '😀`;', 'console.log(JSON.stringify(größe));', '', 'null.x;'];
  const clean = ['// first line', ...lines].join('\n');
  const utf16 = Buffer.from(`\ufeff${clean}`, 'utf16le');
  for (const source of [
    clean,
    `\ufeff${clean}`,
    clean.replaceAll('\n', '\r\n'),
    ['#!/usr/bin/env demovm', ...lines].join('\n'),
    ['\ufeff#!/usr/bin/env demovm', ...lines].join('\r\n'),
    utf16,
    Buffer.from(utf16).swap16(),
  ]) {
    const name = 'mes données/日本語.js';
    for (const args of [[name], ['-e', `require("./${name}")`]]) {
      const { stdout, stderr } = await run(t, args, { files: { [name]: source } });
      assert.equal(stdout, '"é\\n😀"\n');
      assert.match(stderr, /^mes données\/日本語\.js:6:\d+\nnull\.x;\n/);
    }
  }
});

test('runaway recursion is an error that script can catch', async (t) => {
  const nest = 'const nest = (wrap) => { let v = []; for (let i = 0; i < 1e5; i++) v = wrap(v); return v; };';
  for (const [code, error] of [
    ['(function f() { f() })()', 'RangeError'],
    ['(function f() { [0].forEach(f) })()', 'RangeError'],
    ['(function f() { "a".replace(/a/, f) })()', 'RangeError'],
    ['`${{ toString() { return `${this}` } }}`', 'RangeError'],
    ['Function("(".repeat(1e5))', 'RangeError'],
    ['JSON.parse("[".repeat(1e6))', 'RangeError'],
    ['JSON.parse("[1, 2]", function (key, value) { this[1] = [1, 2]; return value })', 'RangeError'],
    ['JSON.stringify(nest((v) => ({ v })))', 'RangeError'],
    ['JSON.stringify({ toJSON() { return [this] } })', 'RangeError'],
    ['String(nest((v) => [v]))', 'RangeError'],
    ['console.dir(nest((v) => [v]), { depth: null })', 'RangeError'],
    ['RegExp("(".repeat(1e5) + ")".repeat(1e5))', 'SyntaxError'],
    ['nest((v) => [v]).flat(Infinity)', 'RangeError'],
    ['({ get x() { return this.x } }).x', 'RangeError'],
    ['(function* g() { yield* g() })().next()', 'RangeError'],
    ['Reflect.apply(...((list) => (list[2] = list))([Reflect.apply, null]))', 'RangeError'],
    ['RegExp("a".repeat(1e7))', 'SyntaxError'],
    ['/^(?:(a)|b)*$/.test("a".repeat(2e7))', 'RangeError'],
  ]) {
    const result = await runScript(t, `${nest} try { ${code} } catch (error) { console.log(error.name) }`);
    assert.deepEqual(result, { code: 0, stdout: `${error}\n`, stderr: '' }, code);
  }
});
