// The first snapshot that a process takes, of a million objects, from request to reply.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { DEVTOOLS_PARAMETERS, TAKE_SNAPSHOT } from '../../e2e/support/client.mjs';
import { costOfSnapshot, megabytes, settle, withClient, workload } from '../measure.mjs';

const TIME = 'request to reply (ms)';
const PAUSE = 'longest pause (ms)';
const MEMORY = 'extra peak memory (MB)';

/** `share` of the objects are instances of `className`, and each has an edge called `property`. */
const CASES = {
  tree: { shape: 'tree', className: 'Branch', share: 1 / 2, property: 'label' },
  list: { shape: 'list', className: 'Link', share: 1, property: 'next' },
  map: { shape: 'map', className: 'Handler', share: 1 / 4, property: 'callback' },
  devtools: { shape: 'list', className: 'Link', share: 1, property: 'value', params: DEVTOOLS_PARAMETERS },
};

async function assertComplete(client, { className, share, property, params }, objects) {
  const instances = (await client.takeSnapshot(params)).instances(className);
  const whole = instances.filter((node) => node.edges.some(({ name }) => name === property));
  assert.equal(whole.length, Math.ceil(objects * share), `whole ${className}s in the snapshot`);
}

const figure = ([name, details]) => ({
  name: `snapshot/${name}`,
  peer: 'node',
  targets: { [TIME]: { timesLess: 10 }, [PAUSE]: { timesLess: 20 }, [MEMORY]: { timesLess: 6 } },
  measure: (command, { objects, run }) =>
    withClient(command, workload('heaps'), async (client) => {
      await client.evaluate(`bench.build('${details.shape}', ${objects})`);
      await settle(client);
      const cost = await costOfSnapshot(client, TAKE_SNAPSHOT, details.params);
      await sleep(500);
      const keptForIds = megabytes(client.target, 'VmRSS') - cost.residentBefore;
      await client.call('HeapProfiler.disable');
      await sleep(200);
      const keptAtLast = megabytes(client.target, 'VmRSS') - cost.residentBefore;
      if (run === 0) await assertComplete(client, details, objects);
      return {
        [TIME]: cost.ms,
        [PAUSE]: cost.pause,
        [MEMORY]: cost.extraMB,
        'still held afterwards (MB)': keptForIds,
        'still held after disable (MB)': keptAtLast,
        nodes: cost.nodes,
        edges: cost.edges,
        'on the wire (MB)': cost.bytes / 1e6,
      };
    }),
});

export const snapshots = {
  figures: Object.entries(CASES).map(figure),
  means: { [TIME]: { timesLess: 15 }, [PAUSE]: { timesLess: 30 } },
};
