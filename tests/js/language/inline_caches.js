// Each case warms an access up, changes what it relied on, and uses it again.
const show = require('../support/show');

function afterChange(object, change) {
  const read = new Function('o', 'return o.x');
  const before = [read(object), read(object)];
  change(object);
  return [...before, read(object)];
}

function storeAfterChange(change) {
  const prototype = {};
  const store = new Function('o', 'o.x = 1; return o');
  store(Object.create(prototype));
  store(Object.create(prototype));
  const object = Object.create(prototype);
  change(prototype, object);
  return Object.entries(store(object));
}

const inheriting = () => Object.create(Object.create({ x: 'far' }));
const parent = Object.getPrototypeOf;

show(
  () => afterChange({ x: 1, y: 2 }, (o) => delete o.x),
  () => afterChange({ x: 1 }, (o) => Object.defineProperty(o, 'x', { get: () => 2 })),
  () => afterChange({ get x() { return 1; } }, (o) => Object.defineProperty(o, 'x', { get: () => 2 })),
  () => afterChange({}, (o) => { o.x = 1; }),
  () => afterChange(inheriting(), (o) => { parent(o).x = 'near'; }),
  () => afterChange(inheriting(), (o) => { parent(parent(o)).x = 'changed'; }),
  () => afterChange(inheriting(), (o) => delete parent(parent(o)).x),
  () => afterChange(inheriting(), (o) => Object.setPrototypeOf(parent(o), { x: 'other' })),
  () => afterChange(inheriting(), (o) => { for (let i = 0; i < 40; i++) parent(parent(o))[`k${i}`] = i; parent(parent(o)).x = 'moved'; }),
  () => afterChange('text', () => { Object.defineProperty(String.prototype, 'x', { get() { 'use strict'; return this; } }); }),
  () => storeAfterChange(() => {}),
  () => storeAfterChange((prototype) => Object.defineProperty(prototype, 'x', { set(v) { this.y = v; } })),
  () => storeAfterChange((prototype) => Object.defineProperty(prototype, 'x', { value: 0 })),
  () => storeAfterChange((prototype, object) => Object.preventExtensions(object)),
  () => { const store = (o, v) => { o.x = v; }; const o = { x: 0 }; store(o, 1); store(o, 2); store(Object.freeze(o), 3); return o; },
  () => { const o = Object.freeze({ x: 1, 0: 1 }), k = 'x'; o[k] = o[0] = 2; return [o[k], o['0'], o[-0], o[0.5], o[-1]]; },
  () => { const o = { get x() { return 1; }, set x(v) { this.y = v; } }, k = 'x'; o[k] = 2; return [o[k], o.y]; },
  () => { const one = 0.5 * 2; return [[1, 2][one], 'ab'[one], new Int8Array(2)[one], 'ab'[2], 'ab'[-one]]; },
  () => Array.from({ length: 40 }, (_, i) => ({ [`k${i % 20}`]: 0, x: i })).reduce((sum, o) => sum + o.x, 0),
  () => { function F() {} const make = () => new F(); for (let i = 0; i < 20; i++) make(); F.prototype = { x: 1 }; return make().x; },
  () => { function F() {} const o = new F(); const test = () => o instanceof F; const before = [test(), test()]; F.prototype = {}; return [before, test()]; },
  () => { function F() {} const test = () => 1 instanceof F; const before = [test(), test()]; Object.defineProperty(F, Symbol.hasInstance, { value: () => 1 }); return [before, test()]; },
);
