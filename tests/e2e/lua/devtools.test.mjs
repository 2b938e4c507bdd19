// Finds the leak and the hot function of examples/lua/leak.lua in real DevTools.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { DevTools, openBrowser } from '../support/devtools.mjs';
import { launchLua, needsLua } from '../support/lua.mjs';
import { example } from '../support/paths.mjs';
import { lineOf } from '../support/scripts.mjs';

const SOURCE = readFileSync(example('lua/leak.lua'), 'utf8');
const link = (name) => `\\S*main\\.lua:${lineOf(SOURCE, `function ${name}`)}\\b`;

test('lua', needsLua, async (t) => {
  const target = launchLua(t, SOURCE, { env: { PORTHOLE_INSPECT: '127.0.0.1:0' } });
  const client = await target.connect();
  const devtools = await DevTools.open(await openBrowser(t), target);
  const { page } = devtools;
  const step = (name, action) => t.test(name, () => action().finally(() => devtools.keepScreenshot(`lua: ${name}`)));
  async function serve(requests) {
    const goal = (await client.evaluate('served')) + requests;
    await client.until('requests to be served', () => client.evaluate(`served > ${goal}`));
  }

  await step('a snapshot names what retains a leaked session', async () => {
    await serve(5);
    await devtools.takeSnapshot();
    await devtools.selectInstance('Session');
    for (const retainer of [/^session ?in ?on_shutdown\(\)/, /^\[\d+\] ?in ?table/, /^listeners ?in/]) {
      await devtools.read(devtools.rows('.retaining-paths-view'), retainer);
    }
  });

  await step('the timeline shows where it was allocated', async () => {
    await devtools.recordTimeline(() => serve(100));
    await devtools.view('Allocation');
    const row = devtools.rows().filter({ hasText: 'Session.new' }).first();
    await devtools.read(row, new RegExp(`^[1-9].* ${link('Session.new')} Session\\.new$`));
    await row.click({ position: { x: 100, y: 8 } });
    await page.keyboard.press('ArrowRight');
    await devtools.read(devtools.rows(), new RegExp(`${link('handle')} handle$`));
    // It allocates nothing, but is what the Console's evaluations interrupt.
    assert.equal(await devtools.rows().filter({ hasText: 'checksum' }).count(), 0);
  });

  await step('the Performance panel finds the hot function, and opens its source', async () => {
    await devtools.recordPerformance(() => serve(100));
    const hottest = devtools.rows('.timeline-tree-view').filter({ hasNotText: /\((idle|program)\)/ }).first();
    await devtools.read(hottest, new RegExp(`checksum ?${link('checksum')}`));
    await devtools.keepScreenshot('lua: bottom-up');
    await hottest.getByText('main.lua').click();
    await devtools.read(page.locator('.cm-line:visible'), /^local function checksum/);
  });

  await step('the Console evaluates Lua', async () => {
    await devtools.find('tab', /^Console/).click();
    await devtools.run('("port"):upper() .. #{ 1, 2 }', /PORT2/);
    await devtools.run('Session.new(7)', /Session \{.*id: 7/);
    await devtools.run('nothing.here', /attempt to index a nil value/);
  });
});
