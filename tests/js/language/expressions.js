const show = require('../support/show');

const log = [];
const note = (value) => (log.push(value), value);
const notes = () => log.splice(0).join();
const noisy = (value) => ({ valueOf: () => note(value), toString: () => note(`${value}s`) });
const tag = (strings, ...values) => [strings, strings.raw, values];

show(
  // Numbers at the edges of the fast paths.
  () => [2147483647 + 1, -2147483648 - 1, 65536 * 65536, 0 * -1, -0 + 0, -(0), 1 / 3, 6 / 3, 0 / -5],
  () => [5 % 2, -5 % 2, -4 % 2, 5 % -2, 5 % 0, 5.5 % 2, 2 ** 53 % 10, -2147483648 % -1, 2 ** -1],
  () => [1 << 31, 1 << 32, -1 >> 28, -1 >>> 0, 2 ** 32 | 0, 1e21 | 0, ~1.9, NaN ^ 1, '3' & 6],
  () => { let a = 2147483647, b = -2147483648, s = '5'; return [a++, a, b--, b, s++, s, -(-2147483648)]; },
  () => [1 < NaN, 1 >= NaN, !(1 <= undefined), 'a' < 'b', '10' < 9, null >= 0, 0.5 + 0.5 === 1, -0 === 0],
  () => [null == undefined, null == 0, '1' == 1, [1] == 1, NaN === NaN, 'ab' === 'a' + 'b'.trim(), true == 1],
  () => [0b11, 0o17, 017, 089, 0xfF, 1_000, .5e1, 1.e2, 1e400, '\x41\u0042\u{43}\103\0'],

  // The order of evaluation.
  () => { let a = 1; return [a + (a = 2), a + a++ + a, (a = 5) + (a = 6)]; },
  () => { let a = 1; a += a += 2; return a; },
  () => { let a = 1; a = a++; return a; },
  () => { let a = 1; a = [a, a = 2, a]; return a; },
  () => { let a = 1; a = { first: a, ['second']: a }; return a; },
  () => { let a = 1; a = 0 || a; return a; },
  () => { let a = 'a'; a = `${a}-${a}`; return a; },
  () => { let a = 1; try { a = [a, a.b.c]; } catch {} return a; },
  () => { let o = {}; const first = o; o.x = o = 1; return first; },
  () => { let i = 0; const a = []; a[i] = ++i; a[i++] = i; return a; },
  () => { let f = (x) => `old ${x}`; return f(f = 1); },
  () => { let x = 1; switch (x) { case (x = 2): return 'changed'; case 1: return 'kept'; } },
  () => (noisy(1) > noisy(2), noisy(3) - noisy(4), `${noisy(5)}`, notes()),
  () => { const o = {}; note(o)[note('k')] = note('v'); return notes(); },

  () => [null ?? 1, 0 ?? 1, 0 || null || 'c', 1 && 0 && x, (null ?? 0) || 2],
  () => { const o = { a: null, b: 1 }; o.a ??= 2; o.b ||= x; o.b &&= 3; return o; },
  () => { const c = 1; c ||= 2; return c; },
  () => [null?.a.b.c, undefined?.[x], null?.(x), ({}).f?.(), 1?.5:2, delete null?.a],
  () => { const o = { f() { return this === o; } }; return [o?.f(), o.f?.(), (o?.f)(), (o.f)(), (0, o.f)()]; },
  () => (null?.a).b,
  () => [typeof missing, typeof null, typeof class {}, void 1, delete 1, 'a' in { a: 0 }, [] instanceof Object],
  () => 'a' in 'abc',
  () => { 'use strict'; delete Object.prototype; },
  () => { 'use strict'; 'text'.x = 1; },

  // Literals.
  () => [[, 1, , ], [...'ab', , ...new Set([1])]],
  () => ({ b: 1, 2: 2, '1': 3, b: 4, ...{ c: 5 }, ...null, 1.5: 7, '': 8 }),
  () => [{ __proto__: null }, { __proto__: 1 }, { ['__proto__']: 1 }, { __proto__() {} }].map(Object.keys),
  () => ({ get: 1, set() {}, async: 2, get get() { return 1; }, static: 3, if: 4 }),
  () => Object.getOwnPropertyDescriptor({ get a() {}, set a(v) {} }, 'a'),
  () => ({ __proto__: { x: 1, get y() { return this.z; } }, z: 2, m() { return [super.x, (() => super['y'])()]; } }).m(),
  () => tag`a${1}\n${2}\u`,
  () => { const site = () => tag`x`[0]; return [site() === site(), site() === tag`x`[0], Object.isFrozen(site())]; },

  // Names and lengths of functions.
  () => { let a = () => {}, b = (function () {}), c = (0, () => {}), d; (d) = () => {}; return [a, b, c, d].map((f) => f.name); },
  () => { const s = Symbol('s'), o = { [s]() {}, [Symbol()]: () => {}, 1: class {}, ['k']: function own() {} }; return Reflect.ownKeys(o).map((k) => o[k].name); },
  () => { const o = {}; o.f = () => {}; let g; g ??= () => {}; const { h = () => {} } = {}; return [o.f.name, g.name, h.name]; },
  () => [(a, b = 1, c) => {}, (...a) => {}, ([a], { b }) => {}].map((f) => f.length),
  () => [{ async  m ( ) { } }.m, class  A { }, x  =>  x].map(String),

  // Calls.
  () => Math.max(...[1, 2], 3, ...new Set([4])),
  () => (function () { return arguments.length; }).apply(null, new Array(100000)),
  () => Function.prototype.call.call.apply(function (a) { 'use strict'; return [this, a]; }, [1, 2]),
  () => { function P(a, b) { this.v = [a, b, new.target === P]; } return new (P.bind(null, 1))(2); },
  () => [new function () { return 1; }, new function () { return [1]; }, new function () { this.t = (() => typeof new.target)(); }],
  () => new (() => {})(),
  () => new ({ m() {} }).m(),
  () => new Function('a', 'b = 2', 'return a + b')(1),
  () => String(Function('a', 'b', '// c')),
  () => Function('/*', '*/){'),
  () => Function('}, function () {'),
);
