// Map, Set and their weak forms, and iterating over them while they change.
const show = require('../support/show.js');

show(
  () => [...new Set([0, -0, NaN, 0 / 0, 1, 0.5 + 0.5, '1', 'a'.repeat(30) + 'b', 'a' + 'a'.repeat(29) + 'b'])].length,
  () => [...new Map([[-0, 'a'], [1, 'b'], [0, 'c']])],
  () => [...new Set('aba').entries()],
  () => Map(),
  () => new Map([1]),
  () => Map.prototype.has.call(new Set(), 1),
  () => new WeakMap().set(1, 1),
  () => [new WeakSet().has(1), new WeakMap().delete({}), new WeakMap([[Map, 1]]).get(Map)],
  () => ((set, values = set.values()) => [values.next(), set.clear(), set.add(9) && values.next()])(new Set([1, 2])),
  () => ((set, values = set.values()) => [values.next().done, set.add(1) && values.next().done])(new Set()),
  () => {
    let closed = false;
    try {
      new WeakSet({ [Symbol.iterator]: () => ({ next: () => ({ value: 1 }), return: () => (closed = true) }) });
    } catch (error) {
      return [error.name, closed];
    }
  },
);

// An iterator keeps its place through growth and shrinking. The model never closes its gaps.
let seed = 1;
const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
const keys = Array.from({ length: 120 }, (_, i) => [{}, `key ${i}`, i + 0.5, Symbol()][i % 4]);
const set = new Set();
const model = [];
let iterator = set.values();
let place = 0;
let differences = 0;
for (let step = 0; step < 3000; step++) {
  const key = keys[below(keys.length)];
  const at = model.indexOf(key);
  if (set.has(key) !== at >= 0) differences++;
  if (step % 1000 < 300) {
    set.add(key);
    if (at < 0) model.push(key);
  } else if (set.delete(key)) {
    model[at] = undefined;
  }
  if (below(10) > 0) continue;
  while (place < model.length && model[place] === undefined) place++;
  const { value, done } = iterator.next();
  if (value !== model[place++]) differences++;
  if (done) [iterator, place] = [set.values(), 0];
}
console.log('differences', differences);

const kept = {};
const references = [new WeakRef(kept), new WeakRef({})];
const alive = () => references.map((reference) => reference.deref() !== undefined);
gc();
console.log('in the same job', alive());
setTimeout(() => {
  gc();
  console.log('later', alive(), references[0].deref() === kept);
});
