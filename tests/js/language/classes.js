const show = require('../support/show');

const log = [];
const note = (value) => (log.push(value), value);
const notes = () => log.splice(0).join();

class Base {
  constructor(...args) { this.args = args; }
  describe() { return 'base'; }
  static make() { return new this(); }
}

class Returns {
  constructor(object) { return object; }
}

show(
  () => new (class Derived extends Base {})(1, 2),
  () => (class A extends Base { describe() { return `${super.describe()}!`; } static make() { return super.make(); } }).make().describe(),
  () => { class A { m() {} static s() {} get g() {} } return [Reflect.ownKeys(A), Object.getOwnPropertyDescriptors(A.prototype).g, Object.keys(A.prototype)]; },
  () => Base(),
  () => { class A { static m() { A = 1; } } A.m(); },
  () => { class A { static m() { return A; } } const B = A; A = 1; return B.m() === B; },
  () => { class A extends Array {} const a = new A(1, 2); return [a.length, a instanceof A, a.map((x) => x) instanceof A]; },
  () => Reflect.construct(Base, [], Map) instanceof Map,
  () => class extends (() => {}) {},
  () => [Object.getPrototypeOf(class extends null {}.prototype)],
  () => new (class extends null {})(),
  () => class { static ['prototype']() {} },
  () => [class { static name() {} }.name, { ['k']: class { static n = this.name; } }.k.n],

  // `this` in derived constructors.
  () => new (class extends Base { constructor() {} })(),
  () => new (class extends Base { constructor() { this.x = 1; super(); } })(),
  () => new (class extends Base { constructor() { super(); super(); } })(),
  () => new (class extends Base { constructor() { super.describe(); } })(),
  () => new (class A extends Base { x = 1; constructor() { (() => super(2))(); this.y = 3; } })(),
  () => new (class extends Base { constructor() { return [1]; } })(),
  () => new (class extends Base { constructor() { super(); try { return 1; } catch { return []; } } })(),
  () => new (class A extends Base { constructor() { try { return; } finally { super(); } } })(),
  () => new (class A extends Base { constructor() { super(); super.x = 1; } })(),
  () => new (class extends Base { m() { delete super.x; } })().m(),

  // Fields.
  () => { class A { [note('a')] = note('a value'); static [note('b')] = note('b value'); static { note('block'); } } note('defined'); new A(); return notes(); },
  () => new (class A { a; b = this.a; c = () => this; 0 = 1; 'd e' = new.target; static; get; async
    m() {} })().c(),
  () => new (class A extends (class { set x(v) { throw v; } }) { x = 1; })(),
  () => new (class extends Returns { x = 1; })(Object.freeze({})),
  () => new (class A { x = 1; constructor(y = this.x) { this.y = y; } })(),
  () => { class A extends Base { static f = super.make; g = super.describe(); } return [A.f, new A().g]; },

  // Private names.
  () => { class A { #x = 1; static #y = 2; m() { this.#x++; [this.#x] = [this.#x * 2]; A.#y ??= 5; return [this.#x, A.#y, this?.#x]; } } return new A().m(); },
  () => { class A { #m() { return this.#g; } get #g() { return this.v; } set #g(v) { this.v = v; } run() { this.#g = 1; this.#g += 1; return [this.#m(), this.#m.name]; } } return new A().run(); },
  () => { class A { #x; #m() {} static has(o) { return [#x in o, #m in o]; } } return [A.has(new A()), A.has({}), Reflect.ownKeys(new A())]; },
  () => (class { #x; static read(o) { return o.#x; } }).read({}),
  () => (class { #m() {} static read(o) { return o.#m; } }).read({}),
  () => new (class { #m() {} constructor() { this.#m = 1; } })(),
  () => new (class { set #s(v) {} constructor() { this.#s; } })(),
  () => { class A { static #m() {} static call() { this.#m(); } } (class extends A {}).call(); },
  () => { const make = () => class { #x; static read(o) { return o.#x; } }; make().read(new (make())()); },
  () => { class A extends Returns { #x; } new A(new A({})); },
  () => { class A { #x = 'outer'; m() { return new (class { #y; read(o) { return o.#x; } })().read(this); } } return new A().m(); },
);
