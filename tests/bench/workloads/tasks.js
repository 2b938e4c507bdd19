// Steady work at a chosen stack depth. It yields to the event loop every 10 ms, as a server would,
// and what the engine does in between counts against it.
'use strict';

const SLICE_MS = 10;
const RING_SIZE = 1024;

class Spark {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
}

// Every object is stored, so that no compiler can leave it out, and no two in a row share a stack.
const ring = new Array(RING_SIZE).fill(null);
let position = 0;
const sparkLeft = (i) => new Spark(i, 0);
const sparkRight = (i) => new Spark(0, i);

function makeSparks() {
  for (let i = 0; i < 16; i++) {
    ring[position] = sparkLeft(i);
    ring[position + 1] = sparkRight(i);
    position = (position + 2) % RING_SIZE;
  }
  return 32;
}

// Two loops that differ only in how long they run, and that time themselves.
const spent = { longLoop: 0, shortLoop: 0 };
let state = 1;

function longLoop(steps, x) {
  while (steps-- > 0) x = (x * 29 + steps) & 0xfffff;
  return x;
}

function shortLoop(steps, x) {
  while (steps-- > 0) x = (x * 23 + steps) & 0xfffff;
  return x;
}

function calculate() {
  // The length varies, so that it cannot fall into step with a sampler.
  const steps = 5000 + (state % 10000);
  const started = performance.now();
  state = longLoop(3 * steps, state);
  const between = performance.now();
  state = shortLoop(steps, state);
  spent.longLoop += between - started;
  spent.shortLoop += performance.now() - between;
  return 4 * steps;
}

const atDepth = (depth, action) => (depth === 0 ? action() : 0 + atDepth(depth - 1, action));

/** One step of each task, which returns the units of work done. */
const STEPS = {
  allocate(depth) {
    let objects = 0;
    for (let i = 0; i < 32; i++) objects += atDepth(depth, makeSparks);
    return objects;
  },
  calculate: (depth) => atDepth(depth, calculate),
};

globalThis.bench.run = function run(task, depth, ms) {
  spent.longLoop = spent.shortLoop = 0;
  this.takePause();
  const started = this.lastBeat;
  let units = 0;
  return new Promise((resolve) => {
    const timer = setInterval(() => {
      const sliceEnd = this.beat() + SLICE_MS;
      do units += STEPS[task](depth);
      while (this.beat() < sliceEnd);
      const elapsed = this.lastBeat - started;
      if (elapsed < ms) return;
      clearInterval(timer);
      resolve({ ms: elapsed, ns: (elapsed * 1e6) / units, pause: this.takePause(), spent });
    }, 1);
  });
};

/** A fixed amount of both tasks, for counting instructions. */
globalThis.bench.fixedWork = function fixedWork(rounds) {
  for (let i = 0; i < rounds; i++) STEPS.calculate(10) + STEPS.allocate(10) + STEPS.allocate(10);
};
