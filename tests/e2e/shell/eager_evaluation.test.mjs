// DevTools evaluates what is still being typed. The library and the shell must keep no trace of it.
import assert from 'node:assert/strict';
import test from 'node:test';
import { attach } from '../support/target.mjs';

test('evaluation without side effects leaves the program as it was', async (t) => {
  const client = await attach(t, 'var regexp = /a/g, date = new Date(0), bytes = Uint8Array.of(2, 1); /(z)/.test("z");');
  const evaluate = (expression) => client.call('Runtime.evaluate', { expression, throwOnSideEffect: true });

  for (const expression of ['/(y)/.exec("y")[1]', '"aa".replace(regexp, "b")', 'bytes.slice().sort()', '[Promise.reject(1)]']) {
    assert.equal((await evaluate(expression)).exceptionDetails, undefined, expression);
  }
  for (const expression of [
    'regexp.test("a")',
    '/(y)/.test("y") && RegExp.$1',
    'date.setTime(5)',
    'bytes.sort()',
    'new Uint8Array(bytes.buffer).set([7])',
    'new DataView(bytes.buffer).setInt8(0, 7)',
    'setTimeout(process.exit)',
    'console.log("typed")',
  ]) {
    assert.match((await evaluate(expression)).result.description, /side-effect/, expression);
  }

  await client.evaluate('setTimeout(() => console.log([regexp.lastIndex, +date, bytes, RegExp.$1].join(" "))), 0');
  await client.target.prints(/^ready\n0 0 2,1 z\n$/);
});
