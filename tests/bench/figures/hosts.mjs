// The same list, under each profiler, by each way of embedding the agent: the C API, the C++
// interface (demovm) and the Lua module. Node is the peer, up to the sizes that it can do in seconds.
import assert from 'node:assert/strict';
import { TAKE_SNAPSHOT } from '../../e2e/support/client.mjs';
import { lua, luaEnvironment } from '../../e2e/support/lua.mjs';
import { build, demovm } from '../../e2e/support/paths.mjs';
import { atEverySize, costOfSnapshot, settle, threadMs, withClient, withTarget, workload, workloadPath } from '../measure.mjs';

const TIME = 'snapshot (ns an object)';
const PAUSE = 'its pause (ns an object)';
const MEMORY = 'its extra memory (bytes an object)';
const TRACKING = 'added by tracking (ns)';

const RECORDINGS = {
  tracking: (client) => client.startTracking(),
  sampling: (client) => client.call('HeapProfiler.startSampling'),
  'CPU profile': (client) => client.startProfiler(),
};

/** The mean time of the VM's thread to replace the list, over enough rounds to include collections. */
async function buildMs(client, objects) {
  const build = () => client.evaluate(`bench.build('list', ${objects})`);
  await build();
  const rounds = 2 * Math.min(Math.ceil(2e6 / objects), 50);
  const before = threadMs(client.target);
  for (let round = 0; round < rounds; round++) await build();
  return (threadMs(client.target) - before) / rounds;
}

async function measureHost(client, objects, recordings) {
  const perObject = (amount) => (amount * 1e6) / objects;
  // These VMs do nothing between requests, so all the time of their thread is pause.
  let lastTaken = 0;
  client.takePause = () => -lastTaken + (lastTaken = threadMs(client.target));

  await client.evaluate(`bench.build('list', ${objects})`);
  await settle(client);
  const snapshot = await costOfSnapshot(client, TAKE_SNAPSHOT);
  assert.ok(snapshot.nodes >= objects, 'the snapshot has the list');
  await client.call('HeapProfiler.disable');

  const costs = { [TIME]: perObject(snapshot.ms), [PAUSE]: perObject(snapshot.pause), [MEMORY]: perObject(snapshot.extraMB) };
  for (const [name, start] of Object.entries(recordings)) {
    const plain = perObject(await buildMs(client, objects));
    await start(client);
    const recorded = perObject(await buildMs(client, objects));
    costs[`build under ${name} (ns an object)`] = recorded;
    costs[`added by ${name} (ns)`] = recorded - plain;
    await client.call('HeapProfiler.disable');
    await client.call('Profiler.disable');
  }
  return costs;
}

/** Without `ours`, the host is demovm. */
function figuresOf(name, ours, targets, recordings = RECORDINGS) {
  const measure = (command, objects) =>
    ours && command[0] === demovm
      ? withTarget(ours, { env: luaEnvironment }, async (target) =>
          measureHost(await target.connect({ skipUTF8Validation: true }), objects, recordings))
      : withClient(command, workload('heaps'), (client) => measureHost(client, objects, recordings));
  const more = { '10k': { peer: 'node', once: false }, '100k': { once: false }, '1M': { peer: 'node', once: false, targets } };
  return atEverySize(`hosts/${name}`, measure, { more });
}

const AS_DEMOVM = { [TIME]: { timesLess: 10 }, [PAUSE]: { timesLess: 20 }, [MEMORY]: { timesLess: 6 }, [TRACKING]: { timesLess: 10 } };

export const hosts = {
  figures: [
    ...figuresOf('c', [`${build}/tests/bench-c-host`], AS_DEMOVM),
    ...figuresOf('c++', undefined, AS_DEMOVM),
    // lua.mjs has its recordings, since they are held against plain Lua.
    ...figuresOf('lua', [lua, workloadPath('host.lua')], { [TIME]: { timesLess: 5 } }, {}),
  ],
};
