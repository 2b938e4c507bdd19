// A cache that was full before anyone looked, and is so large that each new entry stays for long.
const cache = [];
let nextId = 0;

function round() {
  cache[nextId % 20_000] = { id: nextId++ };
}
while (nextId < 20_000) round();
