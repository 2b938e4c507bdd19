// The costs of a few percent: CPU profiles, allocation sampling, and an agent that only listens.
import { CpuProfile, sum } from '../../e2e/support/profiles.mjs';
import { INSPECT } from '../../e2e/support/target.mjs';
import { median, paired, runTask, runToEnd, withClient, workload } from '../measure.mjs';

const SOURCE = workload('tasks');
const SLOWDOWN = 'slowdown (x)';
const DEPTH = 20;
const PAIR_MS = 100;

const fixedWork = (rounds) => `${SOURCE}
  const started = performance.now();
  bench.fixedWork(${rounds});
  console.log(performance.now() - started);
  process.exit(0);`;

/** Pairs runs of a task with runs under `recorded`, which starts, calls its argument and stops. */
async function slowdown(client, task, pairs, recorded) {
  const run = () => runTask(client, task, DEPTH, PAIR_MS);
  await run();
  return paired(
    pairs,
    async () => (await run()).ns,
    async () => (await recorded(run)).ns,
  );
}

const cpuProfile = (interval, targets) => ({
  name: `overhead/cpu-profile-${interval}us`,
  peer: 'node',
  targets,
  measure: (command, { stretch }) =>
    withClient(command, SOURCE, async (client) => {
      const rounds = [];
      const { ratio } = await slowdown(client, 'calculate', stretch(30), async (run) => {
        await client.startProfiler(interval);
        const result = await run();
        const { profile } = await client.call('Profiler.stop');
        // V8's last sample can fall after its endTime, which the reader would refuse.
        rounds.push({ ...result, profile: new CpuProfile({ ...profile, endTime: Infinity }) });
        return result;
      });
      const total = (of) => sum(rounds.map(of));
      const sampledShare =
        total(({ profile }) => profile.count(/^shortLoop/)) / total(({ profile }) => profile.count(/^\w+Loop/));
      const timedShare = total(({ spent }) => spent.shortLoop) / total(({ spent }) => spent.shortLoop + spent.longLoop);
      // The first delta is the profiler's start-up.
      const rates = rounds
        .map(({ profile }) => profile.timeDeltas.slice(1))
        .map((deltas) => (1e6 * deltas.length) / sum(deltas));
      return {
        [SLOWDOWN]: ratio,
        'samples a second': median(rates),
        'share of samples against share of time (points)': 100 * Math.abs(sampledShare - timedShare),
      };
    }),
});

const allocationSampling = {
  name: 'overhead/allocation-sampling',
  peer: 'node',
  targets: { [SLOWDOWN]: { atMost: 1.02 } },
  measure: (command, { stretch }) =>
    withClient(command, SOURCE, async (client) => {
      const { plain, loaded, ratio } = await slowdown(client, 'allocate', stretch(30), async (run) => {
        await client.call('HeapProfiler.startSampling');
        return run().finally(() => client.call('HeapProfiler.stopSampling'));
      });
      return { [SLOWDOWN]: ratio, 'added per object (ns)': loaded - plain };
    }),
};

const listening = {
  name: 'overhead/listening',
  targets: { [SLOWDOWN]: { atMost: 1.01 } },
  async measure(command, { stretch }) {
    const run = async (...flags) => Number((await runToEnd([...command, ...flags], fixedWork(200))).stdout);
    return {
      [SLOWDOWN]: (
        await paired(
          stretch(30),
          () => run(),
          () => run(INSPECT),
        )
      ).ratio,
    };
  },
};

// Counts of instructions are free of noise. Two amounts of work are run, so that start-up cancels out.
const instructions = {
  name: 'overhead/instructions',
  once: true,
  targets: { 'listening (x)': { atMost: 1.01 }, 'allocation sampling (x)': { atMost: 1.02 } },
  async measure(command, { stretch }) {
    async function count(flags, rounds) {
      const { stderr } = await runToEnd(['valgrind', '--tool=callgrind', ...command, ...flags], fixedWork(rounds));
      return Number(/Collected : (\d+)/.exec(stderr)[1]);
    }
    const ofWork = async (...flags) => (await count(flags, 10 + stretch(200))) - (await count(flags, 10));
    const plain = await ofWork();
    return {
      'listening (x)': (await ofWork(INSPECT)) / plain,
      'allocation sampling (x)': (await ofWork('--heap-prof', '--heap-prof-interval=32768')) / plain,
    };
  },
};

export const overhead = {
  figures: [
    cpuProfile(100, { [SLOWDOWN]: { atMost: 1.05 }, 'samples a second': { atLeast: 9500 } }),
    cpuProfile(1000, { [SLOWDOWN]: { atMost: 1.02 } }),
    allocationSampling,
    listening,
    instructions,
  ],
};
