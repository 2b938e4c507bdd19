// Records an allocation timeline, with the stack of every object. DevTools loads it in the Memory panel.
import { setTimeout as sleep } from 'node:timers/promises';
import { main, saveChunks } from './common.mjs';

await main('demo.heaptimeline', async (client, { file, seconds }) => {
  await client.HeapProfiler.startTrackingHeapObjects({ trackAllocations: true });
  await sleep(seconds * 1000);
  await saveChunks(client, file, () => client.HeapProfiler.stopTrackingHeapObjects({}));
});
