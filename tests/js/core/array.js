// Array's methods: ordinary use, holes, array-likes, species and arrays that change meanwhile.
const show = require('../support/show.js');

const huge = 2 ** 53 - 1;
const after = (array, change) => (change(array), array);
class List extends Array {}

show(
  () => [Array(2), Array(1, 2), Array('2'), Array.of(2), Array.from('a😀')],
  () => Array(-1),
  () => Array(1.5),
  () => Array.from({ length: 2, 0: 5 }, (x, i) => [x, i]),
  () => [1, , 3].concat([4, , 6], 7, { length: 1, 0: 8, [Symbol.isConcatSpreadable]: true }),
  () => [1, [2, [3, [4]], , 5]].flat(2),
  () => [1, 2].flatMap((x) => [x, [x]]),
  () => [[NaN].indexOf(NaN), [NaN].includes(NaN), [,].indexOf(undefined), [,].includes(undefined)],
  () => [[0].indexOf(-0), [1, 2, 1].lastIndexOf(1, -2), [1].lastIndexOf(1, -2), [1].at(-1)],
  () => [[1, 2, 3].findLast((x) => x < 3), [, 1].findIndex((x) => x === undefined)],
  () => [, , 'a', 'b'].reduceRight((text, item, index) => text + item + index),
  () => [,].reduce(() => 0),
  () => after([1, null], (a) => a.push(a, [2, 3])).join('-'),
  () => after([1, 2, 3, 4, 5], (a) => a.copyWithin(1, 0, 3)),
  () => after([1, , 3, 4], (a) => a.reverse()),
  () => after([3, undefined, , 10, 2], (a) => a.sort()),
  () => ['bb', 'a', 'aa', 'b', 'cc', 'c'].sort((a, b) => a.length - b.length).join(),
  () => [...Array(40).keys()].sort((a, b) => ((a * 7 + b) % 3) - 1).length,
  () => [1].sort(null),
  () => after([1, 2, 3], (a) => a.splice()),
  () => after([1, 2, 3], (a) => a.splice(1)),
  () => after([1, 2, 3], (a) => a.splice(1, undefined, 9)),
  () => [List.of(1).map((x) => x), List.of(1).slice(), List.of(1).concat()].map((a) => a instanceof List),
  () => after([1, 2, 3], (a) => a.forEach(() => a.pop())),
  () => after([1, 2, 3], (a) => a.fill(0, { valueOf: () => (a.length = 0) })),
  () => ((a) => a.slice({ valueOf: () => (a.length = 1) }))([1, 2, 3]),
  () => after({ length: huge - 1 }, (o) => Array.prototype.push.call(o, 'last')),
  () => Array.prototype.push.call({ length: huge }, 1),
  () => after({ length: huge + 2, [huge - 1]: 1 }, (o) => Array.prototype.pop.call(o)),
  () => Array(2 ** 32 - 1).push(1),
  () => Object.freeze([]).push(1),
  () => Object.freeze([]).pop(),
  () => Object.preventExtensions([1, , 3]).fill(0),
  () => Object.defineProperty([1, 2], 'length', { writable: false }).shift(),
  () => after(Object.defineProperty([1, 2, 3], 1, { configurable: false }), (a) => (a.length = 0)),
  () => after([], (a) => { for (let i = 3000; i >= 0; i--) a[i] = i; }).every((x, i) => x === i),
  () => after([], (a) => { a[2 ** 32 - 2] = a[2 ** 32 - 1] = 1; }).length,
  () => ((a) => [...a.entries()])([, 'x']),
);

// The short cuts for dense arrays must do just what the general steps do to a plain object.
let seed = 1;
const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
const place = () => below(24) - 8;
const items = () => Array.from({ length: below(4) }, () => below(9));
const calls = {
  push: items,
  unshift: items,
  pop: () => [],
  shift: () => [],
  reverse: () => [],
  sort: () => [],
  splice: () => [place(), below(3), ...items()],
  slice: () => [place(), place()],
  fill: () => [below(9), place(), place()],
  copyWithin: () => [place(), place(), place()],
  indexOf: () => [below(9), place()],
  lastIndexOf: () => [below(9), place()],
};
const text = (value) => JSON.stringify(typeof value === 'object' ? [value.length, { ...value }] : value);
const dense = [];
const plain = Object.defineProperty({}, 'length', { value: 0, writable: true });
let differences = 0;
for (let step = 0; step < 400; step++) {
  const name = Object.keys(calls)[below(12)];
  const args = calls[name]();
  const [a, b] = [dense, plain].map((target) => text(Array.prototype[name].apply(target, args)) + text(target));
  if (a !== b) differences++;
  const hole = below(40);
  delete dense[hole];
  delete plain[hole];
}
console.log('differences', differences);

// Last, as it turns those short cuts off: holes show what a prototype has.
Array.prototype[1] = 'inherited';
const seen = [[0, , 2][1], [0, , 2].slice().hasOwnProperty(1), [0, ,].pop(), [0, , 2].indexOf('inherited')];
Array.prototype.length = 0;
console.log(seen);
