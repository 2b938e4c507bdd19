// A WeakMap whose values point back at their short-lived keys.
const details = new WeakMap();

function round() {
  const element = { tag: 'div' };
  details.set(element, { element, styles: new Array(20).fill(0) });
}
