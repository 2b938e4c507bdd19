// The start of every workload: a 1 ms timer, which notices when the script is kept waiting.
'use strict';

globalThis.bench = {
  lastBeat: performance.now(),
  longestGap: 0,

  beat() {
    const now = performance.now();
    this.longestGap = Math.max(this.longestGap, now - this.lastBeat);
    this.lastBeat = now;
    return now;
  },

  /** The longest gap since the last call, in milliseconds. */
  takePause() {
    this.beat();
    const longest = this.longestGap;
    this.longestGap = 0;
    return longest;
  },
};

setInterval(() => globalThis.bench.beat(), 1);
