// The time and peak memory of each `porthole` command, on what demovm and Node record.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { TAKE_SNAPSHOT } from '../../e2e/support/client.mjs';
import { porthole } from '../../e2e/support/paths.mjs';
import { INSPECT_WAIT } from '../../e2e/support/target.mjs';
import { atEverySize, costOfSnapshot, withClient, withProgram, withTarget, workload, workloadPath } from '../measure.mjs';

const OVER_MEMLAB = 'summary: times faster than memlab';
const SHARE_OF_MEMLAB = "summary: share of memlab's memory (%)";
const OVER_NODE = 'ticks: times faster than --prof-process';

/** Runs commands in one folder, and keeps their costs. */
class Meter {
  costs = {};

  constructor(folder) {
    this.folder = folder;
  }

  /** Returns { ms, MB }. The clock starts when `start` resolves, if it is given. */
  async run(command, { start, expectedCode = 0 } = {}) {
    let started = performance.now();
    start?.then(() => (started = performance.now()));
    const words = ['--format=%M', ...command];
    const { code = 0, stderr } = await promisify(execFile)('time', words, { cwd: this.folder, maxBuffer: 1 << 30 }).catch((error) => error);
    if (code !== expectedCode) throw new Error(`${command.join(' ')} exited with ${code}:\n${stderr}`);
    return { ms: performance.now() - started, MB: (/(\d+)\n$/.exec(stderr)[1] * 1024) / 1e6 };
  }

  /** Runs `porthole LINE`. Its costs are also given for each byte of `file`. */
  async measure(label, line, file, options) {
    const { ms, MB } = await this.run([porthole, ...line.split(' ')], options);
    const { size } = statSync(`${this.folder}/${file}`);
    this.costs[`${file} (MB)`] = size / 1e6;
    this.costs[`${label} (ms)`] = ms;
    this.costs[`${label} (MB)`] = MB;
    this.costs[`${label} (ns a byte)`] = (ms * 1e6) / size;
    this.costs[`${label} (bytes a byte)`] = (MB * 1e6) / size;
    return { ms, MB };
  }

  /** Runs a command that reads `file`. */
  read(command, file, rest = '') {
    const line = `${command} ${file} ${rest}`.trim();
    return this.measure(line, line, file);
  }

  async readProfile(file) {
    await this.read('summary', file);
    for (const ending of ['pb.gz', 'folded']) await this.read('convert', file, `-o out.${ending}`);
  }
}

/** `client` keeps the ids alive from one snapshot to the next, and makes the script act between them. */
async function onSnapshots(client, objects) {
  const url = await client.target.url();
  const meter = new Meter(client.target.folder);
  await client.evaluate(`bench.build('map', ${objects})`);
  await costOfSnapshot(client, TAKE_SNAPSHOT);
  meter.costs['a client that only counts the snapshot (ms)'] = (await costOfSnapshot(client, TAKE_SNAPSHOT)).ms;
  await meter.measure('record snapshot', `record snapshot ${url} -o a.heapsnapshot`, 'a.heapsnapshot');
  await client.evaluate(`bench.more = bench.shapes.list(${objects / 10}), 0`);
  await meter.measure('record snapshot, gzipped', `record snapshot ${url} -o b.gz`, 'a.heapsnapshot');
  await client.call('HeapProfiler.disable');
  await meter.read('summary', 'a.heapsnapshot');
  await meter.read('why', 'a.heapsnapshot', 'Handler');
  await meter.read('diff', 'a.heapsnapshot', 'b.gz');
  const leak = 'bench.more={older:bench.more},0';
  await meter.measure('leaks', `leaks ${url} --rounds 50 --run ${leak}`, 'a.heapsnapshot', { expectedCode: 1 });
  return meter.costs;
}

const RECORDINGS = {
  'a.heaptimeline': 'allocations',
  'a.heapprofile': 'heap-sample --interval 1024',
  'a.cpuprofile': 'cpu --interval 50',
};

/** Each recording is timed from the end of the program to the end of the command. */
async function onRecordings(command, objects) {
  const source = `${workload('heaps')} bench.build('stacks', ${objects}); console.log('built'); process.exit(0);`;
  const costs = {};
  for (const [file, kind] of Object.entries(RECORDINGS)) {
    await withProgram([...command, INSPECT_WAIT], source, async (target) => {
      const meter = new Meter(target.folder);
      const start = once(target.process.stdout, 'data');
      await meter.measure(`record ${kind}`, `record ${kind} ${await target.url()} -o ${file}`, file, { start });
      await meter.readProfile(file);
      Object.assign(costs, meter.costs);
    });
  }
  return costs;
}

/** Two runs, since a CPU profile stops the tick log. */
const NODE_FLAGS = [
  '--prof --prof-sampling-interval=200 --no-logfile-per-isolate --logfile=a.log',
  '--cpu-prof --cpu-prof-interval=100 --cpu-prof-name=a.cpuprofile --heap-prof --heap-prof-interval=4096 --heap-prof-name=a.heapprofile',
];

const MEMLAB = `require(${JSON.stringify(createRequire(import.meta.url).resolve('@memlab/heap-analysis'))})`;

/** Node runs TypeScript's compiler, and writes every file itself. */
function onNodesFiles(_, objects, { node }) {
  const rounds = String(Math.ceil(objects / 1e5));
  const compile = [workloadPath('compile.cjs'), rounds];
  return withTarget([node, '--max-old-space-size=8192', ...compile, 'snapshots'], {}, async (target) => {
    if ((await target.exited()).code !== 0) throw new Error(target.stderr);
    const meter = new Meter(target.folder);
    for (const flags of NODE_FLAGS) await meter.run([node, ...flags.split(' '), ...compile]);
    const summary = await meter.read('summary', 'b.heapsnapshot');
    await meter.read('why', 'b.heapsnapshot', 'NodeObject');
    await meter.read('diff', 'b.heapsnapshot', 'a.heapsnapshot');
    for (const file of ['a.cpuprofile', 'a.heapprofile']) await meter.readProfile(file);
    const ticks = await meter.read('ticks', 'a.log');
    await meter.read('ticks', 'a.log', '-o out.cpuprofile');

    const memlab = await meter.run([node, '--max-old-space-size=8192', '-e', `${MEMLAB}.getFullHeapFromFile('b.heapsnapshot')`]);
    const processor = await meter.run([node, '--prof-process', 'a.log']);
    return {
      ...meter.costs,
      [OVER_MEMLAB]: memlab.ms / summary.ms,
      [SHARE_OF_MEMLAB]: (100 * summary.MB) / memlab.MB,
      [OVER_NODE]: processor.ms / ticks.ms,
    };
  });
}

const targets = { [OVER_MEMLAB]: { atLeast: 5 }, [SHARE_OF_MEMLAB]: { atMost: 25 }, [OVER_NODE]: { atLeast: 10 } };

export const commands = {
  figures: [
    ...atEverySize('commands/snapshots', (command, objects) =>
      withClient(command, workload('heaps'), (client) => onSnapshots(client, objects))),
    ...atEverySize('commands/recordings', onRecordings),
    ...atEverySize('commands/node', onNodesFiles, { sizes: ['100k', '1M'], more: { '100k': { targets }, '1M': { targets } } }),
  ],
};
