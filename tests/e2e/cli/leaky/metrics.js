// Raw numbers pile up in an array.
const latencies = [];

function round() {
  latencies.push(Math.random()); // leaks
}
