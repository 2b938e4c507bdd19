const show = require('../support/show');

const log = [];
const notes = () => log.splice(0).join();
const run = eval;

/** Counts to three, and logs what is asked of it. */
const counter = (close = () => ({})) => ({
  count: 0,
  [Symbol.iterator]() { return this; },
  next() { log.push('next'); return { done: ++this.count > 3, value: this.count }; },
  return() { log.push('return'); return close(); },
});
const fail = (name = 'Failure') => { throw { name }; };
const failing = (f) => { try { f(); } catch (error) { return `${error.name}: ${notes()}`; } };

show(
  () => { outer: for (let i = 0; i < 3; i++) inner: do { log.push(i); if (i) break outer; continue outer; } while (1); return notes(); },
  () => { a: b: for (const x of [1, 2]) { c: { if (x < 2) continue a; break c; } log.push(x); } return notes(); },
  () => [0, 1, 2, '1'].map((x) => { let s = ''; switch (x) { case 0: s += 0; default: s += 'd'; case 1: s += 1; break; case 2: s += 2; } return s; }),

  // Finalizers.
  () => { try { return 1; } finally { log.push('f'); } },
  () => { try { fail(); } finally { return notes(); } },
  () => { let x = 1; try { return x; } finally { x = 2; } },
  () => { try { return 1; } finally { do try { return 2; } finally { break; } while (0); } },
  () => { for (let i = 0; i < 3; i++) try { try { if (i) break; continue; } finally { log.push(i); } } finally { log.push('o'); } return notes(); },
  () => { try { try { fail('A'); } catch { fail('B'); } finally { log.push('f'); } } catch ({ name }) { return name + notes(); } },
  () => { try { [1].forEach(() => [2].map(() => fail())); } catch (error) { return error; } },

  // Iterators are closed, once, unless they have finished or failed.
  () => { for (const x of counter()); return notes(); },
  () => { for (const x of counter()) break; return notes(); },
  () => { (() => { for (const x of counter()) for (const y of counter()) return; })(); return notes(); },
  () => failing(() => { for (const x of counter(() => fail('Ignored'))) fail(); }),
  () => failing(() => { for (const x of counter(() => 1)) break; }),
  () => failing(() => { for (const x of counter(fail)) try { break; } catch { log.push('caught'); } }),
  () => failing(() => { for (const x of { ...counter(), next: fail }); }),
  () => failing(() => { for (fail().x of counter()); }),
  () => failing(() => { for (const x of { ...counter(), next: 0 }); }),
  () => { const a = [1, , 3]; for (const x of a) if (log.push(x) === 1) a.push(4); return notes(); },
  () => { for (const x of 1); },

  // Destructuring.
  () => { const [a, , b] = counter(); return [a, b, notes()]; },
  () => { const [] = counter(); return notes(); },
  () => { const [a, ...rest] = counter(); return [rest, notes()]; },
  () => { const [, , , a = 'default', b] = counter(); return [a, b, notes()]; },
  () => failing(() => { [fail().x] = counter(); }),
  () => failing(() => { const [[a]] = counter(); }),
  () => { let a = [1, 2], b; const result = [a, b] = a; return [a, b, result]; },
  () => { const o = {}; ({ a: o.x, b: [o['y'] = 2] = [], ...o.rest } = { a: 1, c: 3 }); return o; },
  () => { const { length, 0: first, ['1']: second, ...rest } = 'abc'; return [length, first, second, rest]; },
  () => { const {} = null; },
  () => (({ a, b: { c = a } = {} }, [d] = 'e', ...[f, g = f]) => [a, c, d, f, g])({ a: 1 }, undefined, 2),

  // for-in
  () => { for (const k in Object.assign(Object.create({ inherited: 1, b: 1 }), { b: 1, 1: 1, a: 1 })) log.push(k); return notes(); },
  () => { const o = { a: 1, b: 2, c: 3 }; for (const k in o) { log.push(k); delete o.b; o.d = 1; } return notes(); },
  () => { for (const k in null) fail(); for (var k = 'first' in {}); for (log[0] in 'ab'); return [k, notes()]; },

  // Completion values.
  () => ['1; var a', '1; {}', '1; if (0) 2', '1; do { 2; break; } while (0)', '1; function f() {}', '1; l: { 2; break l; }'].map(run),
  () => ['1; try { 2; } finally { 3; }', '1; try { 2; throw 0; } catch {}', '1; switch (0) {}', 'do { try { 2; } finally { 3; break; } } while (0)'].map(run),

  // Semicolons that are left out.
  () => ['var a = 1\n++\na\na', '(function () { return\n1 })()', 'do ; while (0) 5', 'var async = 1, of = 2, let = 3; async\n+ of + let'].map(run),

  // Runaway recursion.
  () => { const f = () => f(); f(); },
  () => { const o = { get x() { return this.x; } }; o.x; },
  () => { const o = { toString: () => `${o}` }; `${o}`; },
  () => { const f = () => { try { f(); } catch { return 'recovered'; } }; f(); return 'done'; },
  () => run('['.repeat(200000)),
  () => run(`0${'+1'.repeat(20000)}`),
);
