// Runs the porthole command.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { porthole } from './paths.mjs';

/** Runs the command to its end, and returns { code, stdout, stderr }. */
export async function cli(...args) {
  const child = spawn(porthole, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  const text = async (stream) => Buffer.concat(await stream.toArray()).toString();
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr };
}

/** The output of a run that must succeed. */
export async function output(...args) {
  const { code, stdout, stderr } = await cli(...args);
  assert.equal(code, 0, stderr);
  return stdout;
}

export const report = async (...args) => JSON.parse(await output(...args, '--json'));

/** Checks that a run ends with the code for an error, and names the cause. */
export async function assertFails(args, cause) {
  const { code, stdout, stderr } = await cli(...args);
  assert.match(stderr, cause);
  assert.deepEqual({ code, stdout }, { code: 2, stdout: '' });
}
