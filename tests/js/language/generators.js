const show = require('../support/show');

const log = [];
const notes = () => log.splice(0).join();
const GeneratorFunction = function* () {}.constructor;
const AsyncFunction = async function () {}.constructor;

function* guarded() {
  try {
    log.push(yield 1);
  } catch (error) {
    yield `caught ${error}`;
  } finally {
    yield 'cleanup';
  }
  return 'end';
}
const started = (generator) => (generator.next(), generator);
const over = (iterator) => started((function* () { return yield* { [Symbol.iterator]: () => iterator }; })());

show(
  () => { const g = guarded(); return [g.next('lost'), g.next('sent'), g.next(), g.next(), notes()]; },
  () => { const g = started(guarded()); return [g.throw('e'), g.return(5), g.next(), g.next()]; },
  () => { const g = guarded(); return [g.return(1), g.next()]; },
  () => guarded().throw(new RangeError()),
  () => { const g = (function* () { g.next(); })(); g.next(); },
  () => { const g = (function* () { null.x; })(); try { g.next(); } catch {} return g.next(); },
  () => (function* ([a]) {})(),
  () => { const g = started((function* (a) { return [a, yield, a = 2, { k: yield }, `${yield}`, arguments[1]]; })(1, 'b')); g.next('x'); g.next('y'); return g.next('z'); },
  () => { const g = started((function* () { return yield* guarded(); })()); return [g.throw('e'), g.return(1), g.next()]; },
  () => { const result = { done: false, extra: 1 }; return over({ next: () => result }).next() === result; },
  () => over({ next: () => ({}) }).return(3),
  () => { try { over({ next: () => ({}), return: () => (log.push('closed'), {}) }).throw(1); } catch (error) { return [error.name, notes()]; } },
  () => { const g = started((function* () { [{}[yield]] = { [Symbol.iterator]: () => ({ return: () => (log.push('closed'), {}) }) }; })()); return [g.return(1), notes()]; },
  () => new guarded(),
  () => [Object.getPrototypeOf(guarded()) === guarded.prototype, Reflect.ownKeys(guarded.prototype), String(guarded())],
  () => [GeneratorFunction.name, Object.getPrototypeOf(AsyncFunction) === Function, [...GeneratorFunction('a', 'yield a')(1)]],
  () => { function* deep() { yield* deep(); } deep().next(); },
);

async function ticks(name, count) {
  for (let i = 0; i < count; i++) {
    log.push(name + i);
    await (i ? Promise.resolve() : null);
  }
}

const asynchronous = (values) => ({
  [Symbol.asyncIterator]: () => ({
    next: async () => ({ done: values.length === 0, value: values.shift() }),
    return: async () => (log.push('closed'), {}),
  }),
});

const cases = [
  async () => (await Promise.all([ticks('a', 3), ticks('b', 2)]), notes()),
  async () => [1, await 2, await { then: (resolve) => resolve(3) }],
  async () => { try { await Promise.reject(1); } catch (error) { return error; } finally { await 0; } },
  async () => (async ([a]) => {})(),
  async () => ({ v: 1, async m() { return (async () => [this.v, await arguments[0]])(); } }).m(2),
  async () => AsyncFunction('a', 'return await a')(4),
  async () => { for await (const x of [1, Promise.resolve(2)]) log.push(x); return notes(); },
  async () => { for await (const x of asynchronous([1, 2, 3])) if (log.push(x) > 1) break; return notes(); },
  async () => { try { for await (const x of asynchronous([1])) throw 'out'; } catch (error) { return [error, notes()]; } },
  async () => { for await (const x of guarded()) return x; },
  async () => { for await (const x of [Promise.reject(new RangeError())]); },
];

(async () => {
  for (const run of cases) console.log(`${run}\n `, await run().catch((error) => `rejects ${error.name}`));
})();
