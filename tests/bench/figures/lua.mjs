// What the Lua module costs a program, against plain Lua.
import { lua, luaEnvironment } from '../../e2e/support/lua.mjs';
import { paired, withTarget, workloadPath } from '../measure.mjs';

/** How many pairs of runs each task of allocation.lua gets. */
const TASKS = { trees: 20, records: 20, large: 6, deep: 20, generators: 20, luacheck: 20 };

const MODES = {
  loaded: { setUp: '', atMost: 1.02 },
  listening: { setUp: '.listen "0"', atMost: 1.02 },
  'cpu-profile': { setUp: '.start_cpu_profile()', atMost: 1.1 },
  sampling: { setUp: '.start_heap_profile()' },
  tracking: { setUp: '.start_timeline()', atMost: 1.5 },
};

const labelOf = (task) => `${task} (x)`;

function timeOf(task, setUp) {
  const run = `${setUp} local start = thread_time() tasks.${task}() print(thread_time() - start)`;
  const command = [lua, '-e', `dofile [[${workloadPath('allocation.lua')}]]`, '-e', run];
  return withTarget(command, { env: luaEnvironment }, async (target) => Number((await target.prints(/^(.+)\n/))[1]));
}

const overhead = ([mode, { setUp, atMost }]) => ({
  name: `lua/${mode}`,
  once: true,
  targets: atMost && Object.fromEntries(Object.keys(TASKS).map((task) => [labelOf(task), { atMost }])),
  async measure(_, { stretch }) {
    const slowdowns = {};
    for (const [task, pairs] of Object.entries(TASKS)) {
      const loaded = () => timeOf(task, `require("porthole")${setUp}`);
      slowdowns[labelOf(task)] = (await paired(stretch(pairs), () => timeOf(task, ''), loaded)).ratio;
    }
    return slowdowns;
  },
});

export const luaModule = { figures: Object.entries(MODES).map(overhead) };
