// What the figures share: running a workload, and measuring its time, pauses and memory.
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { chunkTexts } from '../e2e/support/client.mjs';
import { INSPECT, Target } from '../e2e/support/target.mjs';

export const workloadPath = (name) => fileURLToPath(new URL(`workloads/${name}`, import.meta.url));

const readWorkload = (name) => readFileSync(workloadPath(`${name}.js`), 'utf8');

/** One script, with the named files of workloads/. */
export const workload = (...names) => ['clock', ...names].map(readWorkload).join('\n');

/** Starts a Target, and ends it once `use` is done with it. */
export async function withTarget(command, options, use) {
  const target = new Target(command, options);
  try {
    return await use(target);
  } finally {
    await target.stop();
  }
}

export const withProgram = (command, source, use) =>
  withTarget([...command, 'main.js'], { files: { 'main.js': source } }, use);

export function withClient(command, source, use) {
  return withProgram([...command, INSPECT], `${source}\nconsole.log('ready');`, async (target) => {
    await target.prints(/^ready$/m);
    return use(await target.connect({ skipUTF8Validation: true }));
  });
}

/** Runs a program to its end, which must be a success. Returns its output and how long it took. */
export function runToEnd(command, source) {
  return withProgram(command, source, async (target) => {
    const ms = await timed(() => new Promise((resolve) => target.process.on('close', resolve)));
    if ((await target.exited()).code !== 0) throw new Error(`${command.join(' ')} failed:\n${target.stderr}`);
    return { ms, stdout: target.stdout, stderr: target.stderr };
  });
}

/** How many milliseconds `action` takes. */
export async function timed(action) {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

/** Runs a task of workloads/tasks.js. Returns { ms, ns, pause, spent }, where ns is per unit of work. */
export const runTask = (client, task, depth, ms) =>
  client.evaluate(`bench.run('${task}', ${depth}, ${ms})`, { awaitPromise: true });

export const megabytes = (target, field) => (target.procStatus(field) * 1024) / 1e6;

/** The processor time of an idle program's main thread so far. */
export const threadMs = ({ process: { pid } }) =>
  parseInt(readFileSync(`/proc/${pid}/task/${pid}/schedstat`, 'utf8')) / 1e6;

/**
 * What `action` costs the client's VM: { ms, pause, extraMB, residentBefore }. A client has a
 * `takePause` of its own if its VM does not run clock.js.
 */
export async function costOf(client, action) {
  const { target, takePause = () => client.evaluate('bench.takePause()') } = client;
  writeFileSync(`/proc/${target.process.pid}/clear_refs`, '5'); // Resets the peak.
  const residentBefore = megabytes(target, 'VmRSS');
  await takePause();
  const ms = await timed(action);
  const pause = await takePause();
  return { ms, pause, extraMB: megabytes(target, 'VmHWM') - residentBefore, residentBefore };
}

/** Requests a snapshot, and only counts it. Adds { nodes, edges, bytes } to its cost. */
export async function costOfSnapshot(client, method, params) {
  const keep = client.onChunk;
  let first;
  let bytes = 0;
  client.onChunk = (chunk) => {
    first ??= chunk;
    bytes += chunk.length;
  };
  const cost = await costOf(client, () => client.call(method, params));
  client.onChunk = keep;
  const [, nodes, edges] = /"node_count":(\d+),"edge_count":(\d+)/.exec(chunkTexts([first])[0]).map(Number);
  return { ...cost, nodes, edges, bytes };
}

/** Collects, and lets background threads finish. */
export async function settle(client) {
  await client.call('HeapProfiler.collectGarbage');
  await sleep(200);
}

const SIZES = { '10k': 0.01, '100k': 0.1, '1M': 1, '10M': 10 };

/**
 * Figures called NAME/10k to NAME/10M, each of which is held against the one before. `measure`
 * gets the command, the number of objects and the options. `more` adds to the figures, by size.
 */
export function atEverySize(name, measure, { sizes = Object.keys(SIZES), more = {} } = {}) {
  return sizes.map((size, at) => ({
    name: `${name}/${size}`,
    once: true,
    smaller: at > 0 && `${name}/${sizes[at - 1]}`,
    measure: (command, options) => measure(command, Math.ceil(options.objects * SIZES[size]), options),
    ...more[size],
  }));
}

export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const geometricMean = (values) => values.reduce((product, value) => product * value ** (1 / values.length), 1);

/**
 * Times `plain` and `loaded` in turns, swapping which goes first, and returns the median of each
 * and of their ratios. Many short pairs resolve a percent where two long runs cannot.
 */
export async function paired(pairs, plain, loaded) {
  const [before, after] = [[], []];
  for (let pair = 0; pair < pairs; pair++) {
    if (pair % 2) after.push(await loaded());
    before.push(await plain());
    if (pair % 2 === 0) after.push(await loaded());
  }
  return { plain: median(before), loaded: median(after), ratio: median(after.map((value, at) => value / before[at])) };
}
