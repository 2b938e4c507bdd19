// What the Console shows of demovm's objects, and what it may do to a running program.
import assert from 'node:assert/strict';
import test from 'node:test';
import { attach } from '../support/target.mjs';

const CONSOLE = { replMode: true, includeCommandLineAPI: true, generatePreview: true, objectGroup: 'console' };

/** Every own, internal and private property's remote value, by name. */
async function expand(client, { objectId }) {
  const lists = await client.call('Runtime.getProperties', { objectId, ownProperties: true });
  return Object.fromEntries(Object.values(lists).flat().map(({ name, value }) => [name, value]));
}

test('expanding shows entries, scopes and private fields, while everything moves', async (t) => {
  const client = await attach(t, `
    class Account { #balance = 7; }
    function counter(step) { let total = 0; return () => total += step; }
    var prices = new Map([['tea', 3], [new Account(), 4]]);`, { flags: ['--gc-stress'] });
  const inside = async (expression) => expand(client, await client.remote(expression));

  const entries = await expand(client, (await inside('prices'))['[[Entries]]']);
  assert.deepEqual([entries[0].description, entries[1].description], ['{"tea" => 3}', '{Account => 4}']);
  assert.deepEqual(Object.keys(entries), ['0', '1', 'length']);
  const { key } = await expand(client, entries[1]);
  assert.equal((await expand(client, key))['#balance'].value, 7);

  const { preview } = await client.remote('const rest = prices.values(); rest.next(); rest', CONSOLE);
  assert.deepEqual(preview.entries.map(({ value }) => value.description), ['4']);

  const closure = await inside('counter(5)');
  assert.equal(closure['[[FunctionLocation]]'].value.lineNumber, 2);
  const scope = await expand(client, (await expand(client, closure['[[Scopes]]']))[0]);
  assert.deepEqual([scope.step.value, scope.total.value], [5, 0]);

  assert.equal((await inside('Math.max.bind(null, 1, 2)'))['[[BoundArgs]]'].description, 'Array(2)');
  assert.equal((await inside('[]'))['[[Prototype]]'].description, 'Array(0)');
});

test('await, $_ and queryObjects work, and leave no global behind', async (t) => {
  const client = await attach(t, 'class Job {} var jobs = [new Job(), new Job()];');
  assert.equal((await client.remote('await new Promise((done) => setTimeout(done, 1, 20))', CONSOLE)).value, 20);
  assert.equal((await client.remote('$_ + 1', CONSOLE)).value, 21);
  assert.equal((await client.remote('queryObjects(Job).length', CONSOLE)).value, 2);
  assert.deepEqual(await client.evaluate('[typeof $_, typeof queryObjects]'), ['undefined', 'undefined']);
});

test('a rejection typed in the Console does not end the program, and process.exit does', async (t) => {
  const client = await attach(t, '');
  await client.remote('(async () => mistyped)()', CONSOLE);
  await client.evaluate('new Promise((done) => setTimeout(done, 1))', { awaitPromise: true });
  await client.request('Runtime.evaluate', { expression: 'process.exit(7)' });
  await client.target.reports(/Waiting for the debugger/);
  await client.close();
  assert.equal((await client.target.exited()).code, 7);
});

test('half-typed input cannot reach hidden state either', async (t) => {
  const client = await attach(t, `
    var count = 0, list = [1, 2], pattern = /a/g, date = new Date(0), bytes = new Uint8Array(1), seen = new Set([1]);
    var steps = (function* () { yield 1; })(), keys = seen.keys(), values = list.values(), done = Promise.resolve();
    var tick = ((n) => () => ++n)(0);
    pattern.lastIndex = 1;
    async function later() { await 0; count++; }`);
  for (const expression of [
    'var fresh = 1', 'let fresh = 1', 'list.length = 0', 'list.reverse()', 'Object.freeze(list)', 'seen.clear()',
    'pattern.test("a")', '"a".replace(pattern, "")', 'date.setTime(5)', 'new DataView(bytes.buffer).setInt8(0, 1)',
    'new Uint8Array(bytes.buffer)[0] = 1', '[...steps]', '[...keys]', 'for (const x of values);', 'tick()', 'later()',
    'done.then(() => count++)', 'new Promise((resolve) => resolve({ then() { count++; } }))', 'try { count++ } catch {}',
  ]) {
    const { result } = await client.call('Runtime.evaluate', { expression, throwOnSideEffect: true, replMode: true });
    assert.equal(result.className, 'EvalError', expression);
  }
  assert.deepEqual(
    await client.evaluate('[count, list, pattern.lastIndex, +date, bytes[0], [...steps], [...keys], [...values], tick()]'),
    [0, [1, 2], 1, 0, 0, [1], [1], [1, 2], 1],
  );
});
