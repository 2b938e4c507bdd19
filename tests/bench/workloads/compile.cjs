// A real program for Node to record: TypeScript compiles lodash, and keeps the syntax trees.
//   node compile.cjs ROUNDS [snapshots]
const { readFileSync } = require('node:fs');
const { writeHeapSnapshot } = require('node:v8');
const ts = require('typescript');

const [rounds, takesSnapshots] = process.argv.slice(2);
const source = readFileSync(require.resolve('lodash'), 'utf8');
globalThis.trees = [];

for (let round = 1; round <= Number(rounds); round++) {
  if (takesSnapshots && round === Number(rounds)) writeHeapSnapshot('a.heapsnapshot');
  const keep = () => (tree) => (globalThis.trees.push(tree), tree);
  ts.transpileModule(source, { transformers: { before: [keep] } });
}
if (takesSnapshots) writeHeapSnapshot('b.heapsnapshot');
