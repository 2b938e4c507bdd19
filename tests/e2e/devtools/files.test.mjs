// DevTools opens each kind of file that demovm and the porthole command write.
import test from 'node:test';
import { output } from '../support/cli.mjs';
import { DevTools, openBrowser } from '../support/devtools.mjs';
import { SPIN, ITEMS } from '../support/scripts.mjs';
import { INSPECT_WAIT, attach, launch } from '../support/target.mjs';

const PROGRAM = `${ITEMS}${SPIN}grow(5000); spinFor(300);`;
const FLAGS = ['--cpu-prof', '--cpu-prof-name=run.cpuprofile', '--heap-prof', '--heap-prof-name=sampled.heapprofile',
  '--heap-prof-interval=256', '--prof', '--logfile=run.log'];

test('files', async (t) => {
  const run = launch(t, PROGRAM, { flags: FLAGS });
  await run.exited();
  await output('ticks', run.path('run.log'), '-o', run.path('ticks.cpuprofile'));
  const recorded = launch(t, PROGRAM, { flags: [INSPECT_WAIT] });
  await output('record', 'allocations', await recorded.url(), '-o', run.path('tracked.heaptimeline'));

  const devtools = await DevTools.open(await openBrowser(t), (await attach(t)).target);
  const step = (name, action) => t.test(name, () => action().finally(() => devtools.keepScreenshot(`files: ${name}`)));

  await step('a timeline', async () => {
    await devtools.load(run.path('tracked.heaptimeline'));
    await devtools.read(await devtools.filter('Item'), /^Item ?×5,000 /);
    await devtools.view('Allocation');
    await devtools.read(devtools.rows(), /^[1-9].*main\.js:\d+ grow$/);
  });

  await step('an allocation profile', async () => {
    await devtools.load(run.path('sampled.heapprofile'));
    await devtools.read(devtools.rows(), /^[1-9].* grow \S*main\.js:\d+/);
  });

  for (const name of ['run.cpuprofile', 'ticks.cpuprofile']) {
    await step(name, async () => {
      await devtools.loadPerformance(run.path(name));
      await devtools.read(devtools.rows('.timeline-tree-view'), /^[1-9].* spin ?\S*main\.js:\d+/);
    });
  }
});
