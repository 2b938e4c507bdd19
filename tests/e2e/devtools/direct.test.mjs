// DevTools opened at the address that the VM prints.
import test from 'node:test';
import { DevTools, openBrowser } from '../support/devtools.mjs';
import { attach } from '../support/target.mjs';
import { LIBRARY, tour } from './tour.mjs';

test('js_app', async (t) => {
  const client = await attach(t, LIBRARY);
  await tour(t, await DevTools.open(await openBrowser(t), client.target), client);
});
