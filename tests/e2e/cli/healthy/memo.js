// A memo whose arguments come from a small set.
const memo = {};

function round() {
  const key = `page-${Math.floor(Math.random() * 200)}`;
  memo[key] ??= [key.length, key.toUpperCase()];
}
