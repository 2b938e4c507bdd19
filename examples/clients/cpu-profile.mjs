// Records a CPU profile and prints its hottest functions. DevTools loads it in the Performance panel.
import { writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { main } from './common.mjs';

const SHOWN = 5;

await main('demo.cpuprofile', async ({ Profiler }, { file, seconds }) => {
  await Profiler.enable();
  await Profiler.start();
  await sleep(seconds * 1000);
  const { profile } = await Profiler.stop();
  await writeFile(file, JSON.stringify(profile));

  // A function has a node for each path by which it was called.
  /** @type {Map<string, number>} */
  const hits = new Map();
  for (const { callFrame, hitCount = 0 } of profile.nodes) {
    const place = callFrame.url && `  ${callFrame.url}:${callFrame.lineNumber + 1}`;
    const label = (callFrame.functionName || '(anonymous)') + place;
    hits.set(label, (hits.get(label) ?? 0) + hitCount);
  }
  for (const [label, count] of [...hits].sort((a, b) => b[1] - a[1]).slice(0, SHOWN)) {
    if (count > 0) console.log(`${String(count).padStart(6)} samples  ${label}`);
  }
});
