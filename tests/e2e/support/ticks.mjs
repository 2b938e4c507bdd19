// Reads tick logs with our processor and with Node's, which is an independent check on it.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { porthole } from './paths.mjs';

const run = (program, args) => promisify(execFile)(program, args, { maxBuffer: 1 << 30 });

/** The Node whose --prof and --prof-process are compared with ours. */
export const peer = process.env.PORTHOLE_NODE ?? process.execPath;

/** Runs `porthole ticks`, and returns { stdout, stderr }. Rejects if it fails. */
export const ticks = (...args) => run(porthole, ['ticks', ...args]);

export const tickReport = async (...args) => JSON.parse((await ticks('--json', ...args)).stdout);

/** Waits until a running program's plain log holds `count` ticks. */
export const logsTicks = (target, name, count) =>
  target.until(`${count} ticks in ${name}`, () => {
    return existsSync(target.path(name)) && readFileSync(target.path(name), 'latin1').split('\ntick,').length > count;
  });

/** Sums [name, ticks] pairs. The two processors number namesakes differently. */
function byName(rows) {
  const counts = {};
  for (const [numbered, count] of rows) {
    const name = numbered.replace(/ \{\d+\}$/, '').trimEnd();
    if (count > 0) counts[name] = (counts[name] ?? 0) + count;
  }
  return counts;
}

/** Checks that both processors give each script function the same ticks. Returns both reports. */
export async function assertAgreesWithNode(log) {
  const [ours, { stdout }] = await Promise.all([tickReport(log), run(peer, ['--prof-process', log])]);
  const [total, unaccounted] = /\((\d+) ticks, (\d+) unaccounted/.exec(stdout).slice(1).map(Number);
  const table = /\[JavaScript\]:\n.*\n([^]*?)\n \[C\+\+\]/.exec(stdout)[1];
  const theirs = [...table.matchAll(/^ *(\d+) +\S+% +\S+% {2}(.*)$/gm)].map(([, count, name]) => [
    name.replace(/^(JS|Eval|Script|LazyCompile|Function|VM): /, '').replace('<anonymous>', '(anonymous)'),
    Number(count),
  ]);
  const script = ours.functions.filter(({ kind }) => kind === 'script' || kind === 'vm');
  assert.equal(ours.ticks, total);
  assert.deepEqual(byName(script.map(({ name, self }) => [name, self])), byName(theirs));
  return { ours, theirs: { total, unaccounted } };
}
