// An array that changes at both ends stays equal to a plain object that the same methods change.
let seed = 1;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const items = (count) => Array.from({ length: count }, () => ({ id: random(1000) }));
const apply = (name, ...args) => (list) => Array.prototype[name].apply(list, args);
const text = (list) => JSON.stringify([list.length, Object.entries(list).filter(([key]) => key !== 'length')]);

const changes = [
  () => apply('shift'),
  () => apply('shift'),
  () => apply('pop'),
  () => apply('push', ...items(random(4))),
  () => apply('unshift', ...items(random(4))),
  () => apply('splice', 0, random(9), ...items(random(9))),
  () => apply('splice', random(30), random(3), ...items(random(3))),
  () => apply('reverse'),
  (index = random(40)) => (list) => delete list[index],
];

for (const [name, last] of Object.entries({
  'stays dense': () => {},
  'is emptied': (list) => apply('splice', 0, list.length - 17)(list),
  'becomes sparse': (list) => Object.defineProperty(list, 3, { value: 3, enumerable: true, configurable: true, writable: false }),
})) {
  const array = items(70);
  const model = { ...array, length: array.length };
  let differences = 0;
  for (let step = 0; step < 150; step++) {
    const change = changes[random(changes.length)]();
    if (JSON.stringify(change(array)?.id) !== JSON.stringify(change(model)?.id)) differences++;
    if (step % 30 === 0 && text(array) !== text(model)) differences++;
  }
  last(array);
  last(model);
  console.log(name, differences, text(array) === text(model), Math.max(...array.keys()) === model.length - 1);
}
