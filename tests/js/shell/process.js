const show = require('../support/show');

const start = { hrtime: process.hrtime(), now: performance.now() };

function growth(measure, make) {
  gc();
  const before = process.memoryUsage()[measure];
  const kept = make();
  gc();
  return [process.memoryUsage()[measure] - before >= 700_000, kept.length];
}

show(
  () => process.hrtime(start.hrtime).map((part) => Number.isInteger(part) && part >= 0 && part < 1e9),
  () => [performance.now() > start.now, Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 60_000],
  () => growth('heapUsed', () => new Array(100_000).fill(0)),
  () => growth('external', () => new Uint8Array(1_000_000)),
  () => [process.env.TZ, process.env.NOT_SET, process.argv[1] === __filename, require('process') === process],
  () => process.stdout.write(1),
  () => process.nextTick('not a function'),
  () => setTimeout('not a function'),
);
