// Pieces of script that several tests run.

/** `grow(n)` adds n Items, each with a string of its own, to `items`. */
export const ITEMS = `
class Item {
  constructor(serial) { this.serial = serial; this.label = 'item-' + serial; }
}
var items = [];
function grow(count) { for (let i = 0; i < count; i++) items.push(new Item(items.length)); }
`;

/** `churn()` allocates more than a nursery holds, and keeps some of it long enough to be promoted. */
export const CHURN = `
function churn() {
  const recent = [];
  for (let i = 0; i < 1500; i++) recent[i % 300] = new Array(1000).fill(i);
}
`;

/** `spin(n)` does n steps of arithmetic. `spinFor(ms)` does so until the time has passed. */
export const SPIN = `
function spin(steps) { let x = 1; while (steps-- > 0) x = (x * 31 + steps) & 0xffff; return x; }
function spinFor(ms) { for (const end = Date.now() + ms; Date.now() < end; ) spin(2000); }
`;

/**
 * A heap whose snapshot, at over 20 MB, fits in no socket buffer, and yet is quick to build: `ballast`
 * holds 24,000 different strings of 1,000 characters.
 */
export const BALLAST = `
var ballast = [];
for (let i = 0, filler = 'x'.repeat(990); i < 24000; i++) ballast.push([i, filler].join('-'));
`;

/** The number, from 1, of the line of `source` that holds `text`. */
export function lineOf(source, text) {
  const index = source.split('\n').findIndex((line) => line.includes(text));
  if (index < 0) throw new Error(`the script has no ${text}`);
  return index + 1;
}
