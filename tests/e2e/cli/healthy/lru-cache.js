// A cache that takes two thousand rounds to fill.
const cache = new Map();
let nextId = 0;

function round() {
  cache.set(`user-${nextId}`, { id: nextId++, roles: ['reader'] });
  if (cache.size > 2000) cache.delete(cache.keys().next().value);
}
