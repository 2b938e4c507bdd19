// One line in the Console must not take the program down, or keep it from its clients.
import assert from 'node:assert/strict';
import test from 'node:test';
import { attach } from '../support/target.mjs';

test('a built-in that would take hours ends at the timeout', async (t) => {
  const client = await attach(t);
  for (const expression of [
    'Array.prototype.indexOf.call({ length: 2 ** 53 - 1 }, 1)',
    '/(a+)+[bc]/.test(`${"a".repeat(22)}!`.repeat(1e6))',
  ]) {
    await assert.rejects(client.call('Runtime.evaluate', { expression, timeout: 50 }), /terminated/, expression);
  }
  assert.equal(await client.evaluate('/b/.test("abc")'), true);
});

test('memory outside the heap is held to its limit too', async (t) => {
  const client = await attach(t, 'var bytes = new Uint8Array(4e6);', { flags: ['--max-heap-size=8'] });
  for (const expression of [
    'Object.keys(bytes)',
    'bytes.sort()',
    '"a".replace(Object.assign(/a/, { exec: () => ({ length: 2 ** 53 - 1 }) }), "")',
    'for (;;) queueMicrotask(Object)',
  ]) {
    await assert.rejects(client.call('Runtime.evaluate', { expression }), /memory/i, expression);
  }
  assert.equal(await client.evaluate('bytes.length'), 4e6);
});

test("an iterator shows what is left after its collection's table was rebuilt", async (t) => {
  const client = await attach(t, 'var set = new Set([1, 2]), rest = set.values(); rest.next(); [3, 4, 5].forEach(set.add, set);');
  const { preview } = await client.remote('rest', { generatePreview: true });
  assert.equal(preview.entries.map((entry) => entry.value.description).join(), '2,3,4,5');
});
