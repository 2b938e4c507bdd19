class Point {
  x = 1;
  get length() {
    return 1;
  }
}
const loop = { name: 'loop' };
loop.self = [loop];
const bare = (error) => Object.assign(error, { stack: String(error) });

console.log('text', 1, -0, null, undefined, true, Symbol('s'), ['text', "it's", 'a\nb', '\'"']);
console.log({ a: { b: { c: { d: 1 } } }, 'not-a-name': [[[[]]]], 1: [[[0]]], [Symbol('key')]: 2 });
console.log(new Point(), Point, class extends Point {}, () => {}, async function load() {}, Math.abs);
console.log(Object.create(null), Object.assign(function f() {}, { a: 1 }), Math, new Point().missing);
console.log({ get a() { throw 1; }, set b(x) {}, get c() {}, set c(x) {} }, loop);
console.log([1, , , 4], new Array(5), Object.assign([1], { extra: 2 }));
console.log(new Map([[{ k: 1 }, 'v']]), new Set(), new WeakMap(), new Set([1, 2]).values());
console.log(new Date(0), new Date(NaN), /a\/b/gi, new String('s'), new Number(-0), Object(Symbol('s')));
console.log(Promise.resolve(4), new Promise(() => {}), (function* () {})());
console.log([bare(new RangeError('far'))], Object.assign(bare(new Error('coded')), { code: 7 }));
console.log(Array.from({ length: 102 }, (_, i) => i * i));
console.log('the quick brown fox jumps over the lazy dog'.split(' '));
console.log({ first: 'a'.repeat(30), second: 'b'.repeat(30), third: ['c'.repeat(40) + '\n' + 'd'.repeat(40)] });
console.log('%s|%d|%i|%f|%j|%O|%c|%%|%x|%s', 'a', '0x10', 4.9, '1.5px', { a: [1] }, { b: 2 }, 'color: red');
console.log('%s %s', { a: { b: 1 } }, { toString: () => 'mine' }, 'rest');
console.log('100%%');
console.log();

console.group('group');
console.log({ a: 1 }, 'two\nlines');
console.groupEnd();
console.count();
console.count();
console.countReset();
console.count();
console.dir({ a: { b: { c: { d: 1 } } } }, { depth: null });
console.table([{ a: 1, b: 'two' }, { a: [3] }, 4]);
process.stdout.write('no line end, ');
process.stdout.write(Uint8Array.of(0xe2, 0x82, 0xac, 10));
