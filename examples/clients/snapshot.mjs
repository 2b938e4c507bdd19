// Saves a heap snapshot of a running VM. DevTools loads it in the Memory panel.
import { main, saveChunks } from './common.mjs';

await main('demo.heapsnapshot', async (client, { file }) => {
  await saveChunks(client, file, () => client.HeapProfiler.takeHeapSnapshot({}));
});
