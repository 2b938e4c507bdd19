// What the allocation timeline, with stacks, costs a script that allocates flat out.
import { STOP_TRACKING } from '../../e2e/support/client.mjs';
import { timelineObjects } from '../../e2e/support/profiles.mjs';
import { costOf, costOfSnapshot, runTask, settle, timed, withClient, workload } from '../measure.mjs';

const SOURCE = workload('heaps', 'tasks');
const ADDED = 'added per object (ns)';

async function plainRun(client, depth, ms) {
  await runTask(client, 'allocate', depth, 200);
  return runTask(client, 'allocate', depth, ms);
}

const atDepth = (depth, timesLess) => ({
  name: `tracking/depth-${depth}`,
  peer: 'node',
  targets: { [ADDED]: { timesLess }, 'survivors with their stack (%)': { atLeast: 100 } },
  measure: (command, { stretch }) =>
    withClient(command, SOURCE, async (client) => {
      const plain = await plainRun(client, depth, stretch(1000));
      await client.startTracking();
      const tracked = await runTask(client, 'allocate', depth, stretch(1000));
      // Each of two functions made half of them.
      const sparks = (await client.stopTracking()).instances('Spark');
      const madeBy = (name) => sparks.filter(({ trace }) => trace?.stack.includes(name)).length;
      return {
        'plain, per object (ns)': plain.ns,
        [ADDED]: tracked.ns - plain.ns,
        'survivors with their stack (%)': (200 * Math.min(madeBy('sparkLeft'), madeBy('sparkRight'))) / sparks.length,
      };
    }),
});

const overLargeHeap = {
  name: 'tracking/large-heap',
  peer: 'node',
  targets: {
    'longest pause (ms)': { timesLess: 8 },
    'stop (ms)': { timesLess: 10 },
    'updates a second': { atLeast: 15 },
  },
  measure: (command, { objects, stretch }) =>
    withClient(command, SOURCE, async (client) => {
      await client.evaluate(`bench.build('array', ${objects})`);
      const plain = await plainRun(client, 10, stretch(500));
      const start = await costOf(client, () => client.startTracking());
      client.events = [];
      const tracked = await runTask(client, 'allocate', 10, stretch(3000));
      const updates = client.seen('HeapProfiler.lastSeenObjectId').length;
      const stop = await costOfSnapshot(client, STOP_TRACKING);
      return {
        [ADDED]: tracked.ns - plain.ns,
        'start (ms)': start.ms,
        'longest pause (ms)': tracked.pause,
        'updates a second': (1000 * updates) / tracked.ms,
        'stop (ms)': stop.ms,
        nodes: stop.nodes,
      };
    }),
};

const allSurvive = {
  name: 'tracking/all-survive',
  peer: 'node',
  targets: { [ADDED]: { timesLess: 10 }, 'from death to grey bars (ms)': { atMost: 1000 } },
  measure: (command, { objects }) =>
    withClient(command, SOURCE, async (client) => {
      const build = () => client.evaluate(`bench.build('array', ${objects})`);
      const drop = () => client.evaluate('bench.heap = null');
      const plainMs = await timed(build);
      await drop();
      await settle(client);
      await client.startTracking();
      await client.event('HeapProfiler.heapStatsUpdate');
      const before = timelineObjects(client);
      const gained = () => timelineObjects(client) - before;
      // Work that is put off until the objects reach the timeline counts too.
      const trackedMs = await timed(() =>
        build().then(() => client.until('the bars', () => gained() > 0.9 * objects, { pollMs: 1 })),
      );
      const greyMs = await timed(() => drop().then(() => client.until('grey bars', () => gained() < objects / 2)));
      return { [ADDED]: ((trackedMs - plainMs) * 1e6) / objects, 'from death to grey bars (ms)': greyMs };
    }),
};

export const tracking = { figures: [atDepth(10, 40), atDepth(50, 100), overLargeHeap, allSurvive] };
