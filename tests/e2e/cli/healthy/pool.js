// A pool that grows to the highest demand, and no further.
const idle = [];
let count = 0;

function round() {
  const borrowed = Array.from({ length: count++ % 40 }, () => idle.pop() ?? { buffer: new ArrayBuffer(256) });
  idle.push(...borrowed);
}
