// The leaking example, as the tests and the guide's screenshots run it.
import { demovm, example } from './paths.mjs';
import { INSPECT, start } from './target.mjs';

export const SHOP = example('leaky-server.js');

export async function openShop(t, script = SHOP) {
  const shop = start(t, [demovm, INSPECT, script]);
  await shop.prints(/open/);
  return shop;
}
