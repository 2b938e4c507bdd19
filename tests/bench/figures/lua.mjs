// What the Lua module costs against plain Lua, and its snapshot against Node's.
import { readFileSync } from 'node:fs';
import { TAKE_SNAPSHOT } from '../../e2e/support/client.mjs';
import { lua, luaEnvironment } from '../../e2e/support/lua.mjs';
import { demovm } from '../../e2e/support/paths.mjs';
import { Target } from '../../e2e/support/target.mjs';
import { paired, settle, timed, withClient, workload } from '../measure.mjs';

const TASKS = readFileSync(new URL('../workloads/allocation.lua', import.meta.url), 'utf8');
const TIME = 'request to reply (ms)';
const CPU = 'processor time (ms)';

const MODES = {
  loaded: { setUp: '', atMost: 1.02 },
  listening: { setUp: '.listen "0"', atMost: 1.02 },
  'cpu-profile': { setUp: '.start_cpu_profile()', atMost: 1.1 },
  sampling: { setUp: '.start_heap_profile()' },
  tracking: { setUp: '.start_timeline()', atMost: 1.5 },
};

async function withLua(source, use) {
  const target = new Target([lua, 'main.lua'], { files: { 'main.lua': source }, env: luaEnvironment });
  try {
    return await use(target);
  } finally {
    await target.stop();
  }
}

const timeOf = (task, setUp) =>
  withLua(`${TASKS}\n${setUp}\nlocal start = thread_time() tasks.${task}() print(thread_time() - start)`, async (target) =>
    Number((await target.prints(/^(.+)\n/))[1]));

const overhead = ([mode, { setUp, atMost }]) => ({
  name: `lua/${mode}`,
  targets: atMost && { 'trees (x)': { atMost }, 'records (x)': { atMost } },
  async measure(_, { stretch }) {
    const slowdown = async (task) =>
      (await paired(stretch(20), () => timeOf(task, ''), () => timeOf(task, `require("porthole")${setUp}`))).ratio;
    return { 'trees (x)': await slowdown('trees'), 'records (x)': await slowdown('records') };
  },
});

function processorMs(target) {
  const [user, system] = readFileSync(`/proc/${target.process.pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11);
  return 10 * (Number(user) + Number(system));
}

async function costOfSnapshot(client) {
  await settle(client);
  client.onChunk = () => {};
  const before = processorMs(client.target);
  const ms = await timed(() => client.call(TAKE_SNAPSHOT));
  return { [TIME]: ms, [CPU]: processorMs(client.target) - before };
}

const luaList = (objects) => `local porthole, Link = require 'porthole', { __name = 'Link' }
  for i = 1, ${objects} do list = setmetatable({ value = i, next = list }, Link) end
  porthole.listen '0' porthole.wait()`;

const snapshot = {
  name: 'lua/snapshot',
  peer: 'node',
  targets: { [TIME]: { timesLess: 5 } },
  measure(command, { objects }) {
    if (command[0] === demovm) {
      return withLua(luaList(objects), async (target) => costOfSnapshot(await target.connect({ skipUTF8Validation: true })));
    }
    return withClient(command, workload('heaps'), async (client) => {
      await client.evaluate(`bench.build('list', ${objects})`);
      return costOfSnapshot(client);
    });
  },
};

export const luaModule = { figures: [...Object.entries(MODES).map(overhead), snapshot] };
