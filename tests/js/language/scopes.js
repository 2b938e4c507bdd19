const show = require('../support/show');

const run = eval;

show(
  // The dead zone.
  () => { x; let x; },
  () => { x = 1; let x; },
  () => { typeof x; const x = 1; },
  () => { const f = () => x; f(); let x; },
  () => { const f = () => { x = 1; }; f(); let x; },
  () => { let x = x; },
  () => { let [a, b = a, c = d, d] = [1]; },
  () => { for (let i = 0; i < 2; i++) { if (i) x; let x = 1; } },
  () => { switch (1) { case 0: let x = 1; case 1: return x; } },
  () => { let x = [1]; for (let x of x); },
  () => { class A extends A {} },
  () => ((a = b, b) => a)(),
  () => ((a = a) => a)(),
  () => { const x = 1; x++; },
  () => { const x = 1; (() => { x = 2; })(); },
  () => { const seen = []; for (let i = 0; i < 2; i++) { let x; seen.push(x); x = 1; } return seen; },

  // Each turn of a loop has its own variables.
  () => { const fs = []; for (let i = 0; i < 3; i++) fs.push(() => i); return fs.map((f) => f()); },
  () => { let f; for (let i = 0, g = (f = () => i); i < 3; i++); return f(); },
  () => { const fs = []; for (let i = 0; i < 3; i++) { fs.push(() => i); if (i < 9) continue; } return fs.map((f) => f()); },
  () => { const fs = []; for (const k in { a: 1, b: 2 }) fs.push(() => k); return fs.map((f) => f()); },

  // Parameters and the body.
  () => (function (a, f = () => a) { var a = 2; return [a, f()]; })(1),
  () => (function (a, b = 0) { var a; return a; })(7),
  () => { const x = 'outer'; return (function (f = () => x) { var x = 'inner'; return f(); })(); },
  () => (function (a, a) { return a; })(1, 2),
  () => (function (a, a) { return (() => a)(); })(1),
  () => (function (a) { function a() {} return [typeof a, (() => typeof a)()]; })(1),
  () => (function (a) { const f = () => a; a = 2; return [a, f()]; })(1),
  () => (function f() { f = 1; return typeof f; })(),
  () => (function f() { 'use strict'; f = 1; })(),
  () => (function f() { var f; return f; })(),
  () => (function f(a = f) { var f = 1; return [typeof a, f]; })(),
  () => (function f() { return (() => f.name)(); })(),

  // Arguments objects.
  () => (function (a, b) { a = 5; arguments[1] = 6; return [arguments[0], b, arguments.length]; })(1, 2),
  () => (function (a, b) { b = 5; return [arguments[1], arguments.length]; })(1),
  () => (function (a) { 'use strict'; a = 5; return arguments[0]; })(1),
  () => (function (a = 0) { a = 5; return arguments[0]; })(1),
  () => (function (a) { delete arguments[0]; arguments[0] = 3; return a; })(1),
  () => (function (a) { Object.defineProperty(arguments, 0, { writable: false }); a = 2; return arguments[0]; })(1),
  () => (function (a, a) { arguments[0] = 8; arguments[1] = 9; return a; })(1, 2),
  () => (function f() { return arguments.callee === f; })(),
  () => (function () { 'use strict'; return arguments.callee; })(),
  () => (function () { var arguments; return arguments.length; })(1, 2),
  () => (function (a = 1) { var arguments; return arguments.length; })(1, 2),
  () => (function (arguments) { return arguments; })(1),
  () => (function () { return (() => [...arguments])(); })(1, 2),
  () => (function (a, ...rest) { return [rest, arguments.length]; })(1, 2, 3),

  // Functions in blocks.
  () => { const before = f; { function f() {} } return [before, typeof f]; },
  () => { 'use strict'; { function f() {} } return typeof f; },
  () => { let f = 1; { function f() {} } return f; },
  () => { { let f = 1; { function f() {} } } return typeof f; },
  () => ((f) => { { function f() {} } return f; })(1),
  () => { { function f() { return 1; } function f() { return 2; } } return f(); },
  () => { if (true) function f() {} else function g() {} return [typeof f, typeof g]; },
  () => { switch (1) { case 0: function f() {} case 1: return typeof f; } },
  () => { try { throw 1; } catch (f) { { function f() {} } } return typeof f; },
  () => { try { throw 1; } catch (e) { var e = 2; } return e; },

  // Globals.
  () => run('var declared = 1; [delete globalThis.declared, typeof declared]'),
  () => run('let local = 1; local') + typeof local,
  () => run('"use strict"; var own = 1; own') + typeof own,
  () => run('function NaN() {}'),
  () => { 'use strict'; undeclared = 1; },
  () => { implicit = 1; return [delete implicit, typeof implicit]; },
  () => { const read = () => changing; globalThis.changing = 1; read(); delete globalThis.changing; return read(); },
  () => { undefined = 1; return undefined; },
  () => [(function () { return this; })() === globalThis, (function () { return typeof this; }).call(1)],
  () => { var \u0061b = 1, ñ𠮷 = 2; return [ab, \u{f1}\u{20BB7}]; },
);
