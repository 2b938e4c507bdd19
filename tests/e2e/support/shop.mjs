// The leaking example, as the tests and the guide's screenshots run it.
import { demovm, example } from './paths.mjs';
import { INSPECT, start } from './target.mjs';

export const SHOP = example('leaky-server.js');

export async function openShop(t) {
  const shop = start(t, [demovm, INSPECT, SHOP]);
  await shop.prints(/open/);
  return shop;
}
