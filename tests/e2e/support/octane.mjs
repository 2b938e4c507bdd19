// The programs of the Octane benchmark, unmodified, from the npm package benchmark-octane.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './paths.mjs';

const FOLDER = join(root, 'node_modules/benchmark-octane/lib/octane');
const MORE_FILES = { typescript: ['typescript-input', 'typescript-compiler'] };

// Where it finds `require`, the TypeScript compiler asks for Node's modules, and never uses them.
const PRELUDES = { typescript: 'var require = undefined; ' };

/** One script with the harness and a program. It runs nothing by itself. */
export function octaneSource(program) {
  const names = ['base', program, ...(MORE_FILES[program] ?? [])];
  const files = names.map((name) => readFileSync(join(FOLDER, `${name}.js`), 'utf8'));
  return (PRELUDES[program] ?? '') + files.join('\n') + '\n';
}

/** The official run, which throws if a program's own check fails. It prints 'score NAME N'. */
export const OFFICIAL_RUN = `BenchmarkSuite.RunSuites({
  NotifyError(name, error) { throw error; },
  NotifyResult(name, score) { console.log('score ' + name + ' ' + score); },
});`;
