// Each `porthole` command that reads or records a heap, at sizes a factor of ten apart.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { TAKE_SNAPSHOT } from '../../e2e/support/client.mjs';
import { porthole } from '../../e2e/support/paths.mjs';
import { atEverySize, timed, withClient, workload } from '../measure.mjs';

/** `client` keeps the ids alive from one recording to the next, and makes the script act between them. */
async function timeCommands(client, objects) {
  const { target } = client;
  const url = await target.url();
  const costs = {};
  async function time(label, ...words) {
    costs[label] = await timed(async () => {
      const [code] = await once(spawn(porthole, words, { cwd: target.folder, stdio: 'ignore' }), 'close');
      // `leaks` exits with 1 when it finds one.
      if (code !== (words[0] === 'leaks' ? 1 : 0)) throw new Error(`porthole ${words.join(' ')} exited with ${code}`);
    });
  }

  await client.request(TAKE_SNAPSHOT);
  await client.evaluate(`bench.build('map', ${objects})`);
  await time('record snapshot', 'record', 'snapshot', url, '-o', 'a.heapsnapshot');
  await client.evaluate(`bench.more = bench.shapes.list(${objects / 10}), 0`);
  await time('record snapshot, gzipped', 'record', 'snapshot', url, '-o', 'b.heapsnapshot.gz');
  await client.call('HeapProfiler.disable');
  await time('summary', 'summary', 'a.heapsnapshot');
  await time('why', 'why', 'a.heapsnapshot', 'Handler');
  await time('diff', 'diff', 'a.heapsnapshot', 'b.heapsnapshot.gz');
  await time('leaks', 'leaks', url, '--rounds', '50', '--run', 'bench.more = { older: bench.more }, 0');
  return Object.fromEntries(Object.entries(costs).map(([label, ms]) => [`${label} (ns a node)`, (ms * 1e6) / objects]));
}

export const commands = {
  figures: atEverySize('commands', (command, objects) =>
    withClient(command, workload('heaps'), (client) => timeCommands(client, objects)),
  ),
};
