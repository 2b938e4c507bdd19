// Libraries from npm, unmodified, must print under the VM what they print under Node.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import test from 'node:test';
import { root } from '../support/paths.mjs';
import { start } from '../support/target.mjs';
import { run } from './run.mjs';

const folder = resolve(root, 'tests/e2e/shell/libraries');

for (const name of readdirSync(folder)) {
  test(name, async (t) => {
    const script = resolve(folder, name);
    const node = start(t, [process.execPath, script]);
    assert.equal((await node.exited()).code, 0, node.stderr);
    assert.notEqual(node.stdout, '');
    assert.deepEqual(await run(t, [script]), { code: 0, stdout: node.stdout, stderr: '' });
  });
}
