// A WeakMap frees nothing while its keys are kept elsewhere.
const details = new WeakMap();
const seen = new Set();

function round() {
  const element = { tag: 'div' }; // leaks
  seen.add(element);
  details.set(element, new Array(20).fill(0));
}
