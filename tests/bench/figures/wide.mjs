// Every feature by every way in, on many shapes of heap, at sizes a factor of ten apart. The cost
// per object should hardly grow from one size to the next. There is no peer: Node takes many
// minutes and gigabytes for the largest.
import { DEVTOOLS_PARAMETERS, STOP_TRACKING, TAKE_SNAPSHOT } from '../../e2e/support/client.mjs';
import { octaneSource } from '../../e2e/support/octane.mjs';
import { atEverySize, costOf, costOfSnapshot, runToEnd, settle, timed, withClient, workload } from '../measure.mjs';

const SHAPES = [
  'tree',
  'list',
  'map',
  'strings',
  'long-strings',
  'array',
  'dictionaries',
  'functions',
  'recursion',
  'generators',
  'weakmap',
];

/** Shapes that come from Octane. A node of the splay tree holds about 130 objects. */
const OCTANE_SHAPES = {
  splay:
    '(count) => { kSplayTreeSize = count / 130; SplaySetup(); const tree = splayTree; splayTree = null; return tree; }',
  typescript: `() => {
    const create = createCompiler;
    let compiler;
    createCompiler = () => (compiler = create());
    runTypescript();
    createCompiler = create;
    return compiler;
  }`,
};

const sourceFor = (shape) =>
  shape in OCTANE_SHAPES
    ? `${octaneSource(shape)}${workload('heaps')} bench.shapes.${shape} = ${OCTANE_SHAPES[shape]};`
    : workload('heaps');

const SNAPSHOTS = { 'plain CDP': {}, DevTools: DEVTOOLS_PARAMETERS, redacted: { redact: true } };

const RECORDINGS = {
  timeline: { start: (client) => client.startTracking(), stop: (client) => costOfSnapshot(client, STOP_TRACKING) },
  sampling: {
    start: (client) => client.call('HeapProfiler.startSampling'),
    stop: (client) => client.call('HeapProfiler.stopSampling'),
  },
  'CPU profile': { start: (client) => client.startProfiler(100), stop: (client) => client.call('Profiler.stop') },
};

async function throughInspector(client, build) {
  const { target } = client;
  const rebuild = async (prepare) => {
    await client.evaluate('bench.heap = null');
    await settle(client);
    return timed(async () => {
      await prepare?.(client);
      await client.evaluate(build);
    });
  };
  const costs = { build: await rebuild() };
  await settle(client);

  let first;
  for (const [way, params] of Object.entries(SNAPSHOTS)) {
    const cost = await costOfSnapshot(client, TAKE_SNAPSHOT, params);
    await client.call('HeapProfiler.disable');
    first ??= cost;
    costs[`snapshot, ${way}`] = cost.ms;
    costs[`its pause, ${way}`] = cost.pause;
  }
  for (const [name, { start, stop }] of Object.entries(RECORDINGS)) {
    costs[`build under ${name}`] = await rebuild(start);
    costs[`stop ${name}`] = await timed(() => stop(client));
    await client.call('HeapProfiler.disable');
  }
  const bySignal = await costOf(client, () => {
    target.process.kill('SIGUSR2');
    return target.until('the file', () => target.list('.heapsnapshot').length, { pollMs: 1 });
  });
  return { first, costs: { ...costs, 'snapshot, signal': bySignal.ms, 'its pause, signal': bySignal.pause } };
}

async function throughFlags(command, source) {
  const costs = {};
  for (const flags of [[], ['--cpu-prof'], ['--heap-prof']]) {
    costs[`whole run, ${flags[0] ?? 'no flag'}`] = (
      await runToEnd([...command, ...flags], `${source}; process.exit(0);`)
    ).ms;
  }
  return costs;
}

async function measure(shape, command, objects) {
  const build = `bench.build('${shape}', ${objects})`;
  const source = sourceFor(shape);
  const listening = [...command, '--heapsnapshot-signal=SIGUSR2'];
  const { first, costs } = await withClient(listening, source, (client) => throughInspector(client, build));
  const all = Object.entries({ ...costs, ...(await throughFlags(command, source + build)) });
  return {
    nodes: first.nodes,
    edges: first.edges,
    'on the wire (MB)': first.bytes / 1e6,
    'extra peak memory (bytes a node)': (first.extraMB * 1e6) / first.nodes,
    ...Object.fromEntries(all.map(([label, ms]) => [`${label} (ns a node)`, (ms * 1e6) / first.nodes])),
  };
}

const figuresOf = (shape) => atEverySize(`wide/${shape}`, (command, objects) => measure(shape, command, objects));

// TypeScript's compiler comes in one size.
const typescript = { name: 'wide/typescript', once: true, measure: (command) => measure('typescript', command, 0) };

export const wide = { figures: [...[...SHAPES, 'splay'].flatMap(figuresOf), typescript] };
