// DevTools opened from chrome://inspect, on the default port.
// That page probes well-known ports and looks for devices, so the test moves into a network of its own.
import { spawnSync } from 'node:child_process';
import test from 'node:test';
import { DevTools, openBrowser } from '../support/devtools.mjs';
import { STAY, launch } from '../support/target.mjs';
import { until } from '../support/wait.mjs';
import { LIBRARY, tour } from './tour.mjs';

const ISOLATED = 'PORTHOLE_OWN_NETWORK';

const inOwnNetwork = (...command) =>
  spawnSync('unshare', ['--net', '--map-root-user', 'sh', '-c', 'ip link set lo up && exec "$@"', '-', ...command], {
    stdio: 'inherit',
    env: { ...process.env, [ISOLATED]: '1', PATH: `${process.env.PATH}:/usr/sbin` },
  }).status;

async function throughChromeInspect(t) {
  const target = launch(t, LIBRARY + STAY, { flags: ['--inspect'] });
  await target.prints(/ready/);
  // Playwright otherwise ignores the windows that DevTools opens.
  process.env.PW_CHROMIUM_ATTACH_TO_OTHER = '1';
  const browser = await openBrowser(t);
  const [page] = browser.pages();
  await page.goto('chrome://inspect');
  await page.locator('#devices-list').getByText('main.js').first().waitFor();

  await page.getByText('Open dedicated DevTools for Node').click();
  const window = await until('the Node window', () => browser.pages().find((each) => each.url().includes('node_app')));
  await window.setViewportSize(page.viewportSize());
  await tour(t, new DevTools(window), await target.connect());
}

if (process.env[ISOLATED]) {
  test('Node window', throughChromeInspect);
} else if (inOwnNetwork('true') === 0) {
  process.exitCode = inOwnNetwork(process.execPath, ...process.execArgv, process.argv[1]) ?? 1;
} else {
  test('Node window', { skip: 'this system lets no ordinary user make a network namespace' });
}
