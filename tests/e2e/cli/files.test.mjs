// The reports on files as people save them, and on files that are wrong.
import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { test } from 'node:test';
import { gunzipSync, gzipSync } from 'node:zlib';
import { assertFails, output, report } from '../support/cli.mjs';
import { root } from '../support/paths.mjs';
import { start } from '../support/target.mjs';

const sample = (ending) => resolve(root, `tests/fuzz/corpus/recording/small.${ending}`);
const textOf = (ending) => readFileSync(sample(ending), 'utf8');

/** The path of a file that lasts as long as the test. */
const saved = (t, contents) => start(t, ['true'], { files: { file: contents } }).path('file');

/** The fields of a protocol buffer message, each a list of numbers or of buffers. */
function decode(bytes) {
  const fields = {};
  let at = 0;
  const varint = () => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * varint());
  while (at < bytes.length) {
    const [key, value] = [varint(), varint()];
    (fields[key >> 3] ??= []).push(key & 7 ? bytes.subarray(at, (at += value)) : value);
  }
  return fields;
}

for (const ending of ['heapsnapshot', 'cpuprofile', 'heapprofile']) {
  test(`a .${ending} reads the same however it was saved`, async (t) => {
    const text = textOf(ending);
    const sortKeys = (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b))) : value;
    const sorted = JSON.parse(text, sortKeys);
    const indented = `\ufeff${JSON.stringify(sorted, null, 2).replaceAll('\n', '\r\n')}\r\n`;
    const expected = await output('summary', sample(ending));
    for (const contents of [indented, gzipSync(text), gzipSync(indented)]) {
      assert.equal(await output('summary', saved(t, contents)), expected);
    }
  });
}

test('a file that cannot be used is named, with the cause', async (t) => {
  const text = textOf('heapsnapshot');
  await assertFails(['summary', `${sample('none')}`], /cannot open .*small.none: No such file/);
  await assertFails(['summary', root], /cannot read .*: Is a directory/);
  await assertFails(['summary', saved(t, text.slice(0, 700))], /cannot read .*file: it is cut off after 700 bytes/);
  await assertFails(['summary', saved(t, gzipSync(text).subarray(0, 200))], /gzip data is cut off/);
  await assertFails(['summary', saved(t, Buffer.from(`\ufeff${text}`, 'utf16le'))], /UTF-16/);
  await assertFails(['why', sample('cpuprofile'), 'X'], /is a CPU profile, and this needs a heap snapshot/);
  await assertFails(['why', sample('heapsnapshot'), 'NEXT'], /no object of class 'NEXT'; it has {next}/);
  await assertFails(['why', sample('heapsnapshot'), '@2'], /has no object @2/);
  const copy = saved(t, textOf('cpuprofile'));
  await assertFails(['convert', copy, '-o', '/dev/full'], /No space left/);
  await assertFails(['convert', copy, '-o', `${copy}.svg`], /pprof or folded stacks, not \.svg/);
});

test('a typing mistake is named', async () => {
  await assertFails(['sumary', sample('cpuprofile')], /unknown command 'sumary'/);
  await assertFails(['summary', sample('cpuprofile'), '--tpo', '3'], /unexpected argument '--tpo'/);
  await assertFails(['--verison'], /unexpected argument '--verison'/);
});

test('no command writes over a file that it needs, however that is spelt', async (t) => {
  const path = saved(t, 'precious');
  symlinkSync(path, `${path}-link`);
  for (const alias of [path, relative('.', path), `${path}-link`]) {
    for (const command of ['convert', 'ticks']) await assertFails([command, path, '-o', alias], /would replace the input/);
    await assertFails(['record', 'snapshot', 'unix:none', '--baseline', path, '-o', alias], /a file of its own/);
  }
  await assertFails(['record', 'snapshot', 'unix:none', '--baseline', 'new', '-o', './new'], /a file of its own/);
  assert.equal(readFileSync(path, 'utf8'), 'precious');
});

test('text from a heap cannot reach the terminal as an escape', async (t) => {
  const name = '\u001b]0;x\u0007\u009b2J\u202e';
  const withName = (ending, word) => saved(t, textOf(ending).replace(`"${word}"`, JSON.stringify(name)));
  const [snapshot, profile] = [withName('heapsnapshot', 'next'), withName('cpuprofile', 'main')];
  const runs = [['summary', snapshot], ['why', snapshot, 'Object'], ['diff', sample('heapsnapshot'), snapshot], ['summary', profile]];
  for (const args of [...runs, ...runs.map((run) => [...run, '--json']), ['convert', profile, '-o', '-']]) {
    assert.match(await output(...args), /^[\n -~]+$/);
  }
  assert.ok((await report('summary', profile)).functions.some((entry) => entry.function === name));
});

test('pprof output has the samples, their lines and their units', async (t) => {
  const path = saved(t, '');
  await output('convert', sample('cpuprofile'), '-o', path);
  const profile = decode(gunzipSync(readFileSync(path)));
  const text = (index) => profile[6][index].toString();
  const byId = (entries, id) => entries.map(decode).find((entry) => entry[1][0] === id);
  const place = (id) => {
    const line = decode(byId(profile[4], id)[4][0]);
    return `${text(byId(profile[5], line[1][0])[4][0])}:${line[2][0]}`;
  };
  assert.equal(text(0), '');
  assert.deepEqual(profile[1].map(decode).map((type) => `${text(type[1][0])}/${text(type[2][0])}`), ['samples/count', 'cpu/nanoseconds']);
  assert.deepEqual(profile[2].map((entry) => [...decode(entry)[1][0]].map(place).join(' ')), ['/app.js:2', '/app.js:1', '/app.js:5 /app.js:1']);
});

test('each subcommand has help with examples, and a wrong use is an error', async () => {
  for (const name of ['leaks', 'record', 'summary', 'diff', 'why', 'convert', 'ticks']) {
    assert.match(await output(name, '--help'), new RegExp(`Examples:[^]*\n  porthole ${name} `));
    await assertFails([name], /is required/);
  }
  await assertFails(['leaks', 'unix:none', '--for', 'soon'], /'soon' is not a time/);
  await assertFails(['leaks', 'unix:none', '--for', '1s', '--run', 'f()'], /excludes/);
});
