// A plain object memoises a function whose argument is never the same twice.
const memo = {};

function round() {
  const key = Math.random().toString(36);
  memo[key] ??= [key.length, key.toUpperCase()]; // leaks
}
