// Waiting for conditions, so that no test depends on how fast the machine is.
import { setTimeout as sleep } from 'node:timers/promises';

/** Long enough for a sanitizer build on a loaded machine. Only a failing test waits this long. */
export const PATIENCE_MS = Number(process.env.PORTHOLE_PATIENCE_MS ?? 120_000);

/** Polls `condition`, which may be async, and returns its first truthy value. */
export async function until(what, condition, { pollMs = 10 } = {}) {
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (performance.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await sleep(pollMs);
  }
}
