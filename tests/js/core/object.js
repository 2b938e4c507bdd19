// Object, Reflect, functions as objects, symbols, errors and conversions.
const show = require('../support/show.js');

const { defineProperty: define, getOwnPropertyDescriptor: describe } = Object;
const fixed = () => define({}, 'x', { value: 0 });
const tag = (value) => Object.prototype.toString.call(value);

show(
  () => Reflect.ownKeys({ b: 0, [Symbol.iterator]: 0, 10: 0, a: 0, 2: 0, '-1': 0, 4294967295: 0 }),
  () => Reflect.ownKeys(Object.assign(new String('ab'), { 5: 0, x: 0 })),
  () => describe(fixed(), 'x'),
  () => [0, -0, 1].map((value) => Reflect.defineProperty(fixed(), 'x', { value })),
  () => describe(define({ get x() {} }, 'x', { value: 1 }), 'x'),
  () => describe(define({ x: 1 }, 'x', { get: undefined }), 'x'),
  () => define({}, 'x', { get() {}, value: 1 }),
  () => define({}, 'x', { get: 1 }),
  () => define([], 'length', { value: -1 }),
  () => Reflect.set(Object.create(fixed()), 'x', 1),
  () => ((receiver) => [Reflect.set({ x: 1 }, 'x', 2, receiver), receiver])({}),
  () => Reflect.get({ get x() { return this.y; } }, 'x', { y: 7 }),
  () => [Object.isFrozen(Object.seal({ x: 1 })), Object.isFrozen(Object.seal({})), Object.isSealed(1)],
  () => Object.freeze(new Uint8Array(1)),
  () => ((a) => [(a[1] = 1), (a['1.5'] = 1), (a['1.50'] = 1), Object.keys(a)])(new Uint8Array(1)),
  () => ((a) => Reflect.setPrototypeOf(a, Object.create(a)))({}),
  () => Reflect.setPrototypeOf(Object.prototype, Object.create(null)),
  () => Object.entries({ get a() { delete this.b; return 1; }, b: 2, c: 3 }),
  () => Object.fromEntries(new Map([['a', 1], [2, 2]])),
  () => Object.assign({}, null, 'ab', { c: 1 }),
  () => [null, [], () => {}, new Error(), new Date(), /x/, 1, new Map(), Symbol()].map(tag).join(''),
  () => {
    const keys = [];
    for (const key in define(Object.create({ a: 1, b: 1, 0: 1 }), 'a', { value: 0 })) keys.push(key);
    return keys;
  },
  () => (function (a, b) { arguments[0] = 5; b = 6; return [a, arguments[1]]; })(1, 2),
  () => (function (a) { a = 2; define(arguments, 0, { writable: false }); a = 3; return arguments[0]; })(1),
  () => (function (a) { delete arguments[0]; arguments[0] = 2; return a; })(1),
  () => (function () { 'use strict'; return arguments.callee; })(),

  () => Reflect.ownKeys(function named() { 'use strict'; }),
  () => ((f) => [f.name, f.length, f(3)])(function add(a, b, c) { return this + a + c; }.bind(1, 2, 0)),
  () => ((Base) => new (Base.bind(null))() instanceof Base.bind(null))(class {}),
  () => Reflect.construct(Map, [], Set) instanceof Set,
  () => Reflect.construct(() => {}, []),
  () => [Math.max.apply(null, { length: 2, 0: 1, 1: 4 }), String(Array.prototype.push)],
  () => describe(Map.prototype, 'size').get.name + Array.prototype[Symbol.iterator].name,

  () => [Symbol.for('a') === Symbol.for('a'), Symbol.keyFor(Symbol('a')), Symbol().description, Symbol('').toString()],
  () => new Symbol(),
  () => Symbol() + '',

  () => ((e) => [String(e), e.cause, Object.keys(e), e instanceof Error])(new RangeError('m', { cause: 1 })),
  () => [String(Error()), Error.prototype.toString.call({ name: '', message: 'm' })],
  () => new AggregateError(new Set([1, 2]), 'm').errors,
  () => new TypeError('m').stack.split('\n')[0],

  () => ['', ' 1 ', '0x1F', '0b11', '0o17', '-0x1', '1e3', '.5', '5.', '.', '1_0', '+Infinity', 'infinity'].map(Number).join(),
  () => [Number('0x20000000000001'), Number('0x200000000000010000000001'), 1e21, 1e-7, -0].map(String),
  () => [2 ** 32 + 5, -(2 ** 31) - 1, 1e21, 2 ** 63 + 2048, NaN].map((x) => x | 0),
  () => [null == 0, null >= 0, [] == false, '1' == true, '10' < '9', '10' < 9, undefined <= undefined],
  () => ((o) => [o + '', `${o}`, o * 1])({ [Symbol.toPrimitive]: (hint) => hint.length }),
  () => Object.create(null) + '',
  () => 1 instanceof { [Symbol.hasInstance]: (x) => x },
);
