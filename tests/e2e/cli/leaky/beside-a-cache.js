// One helper makes objects both for a healthy cache and for a log that is never cleared.
const cache = new Map();
const audit = [];
let count = 0;

function entry() {
  return { at: count }; // leaks
}

function round() {
  cache.set(count++ % 30, entry());
  if (count % 5 === 0) audit.push(entry());
}
