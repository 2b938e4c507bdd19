const show = require('../support/show');

const counting = (Type = Int16Array) => Type.of(1, 2, 3, 4);
const after = (value, change) => (change(value), value);

show(
  () => [new Uint8Array([257, -1, 1.9, NaN]), new Uint8ClampedArray([300, -1, 0.5, 1.5]), Float32Array.of(0.1)],
  () => [new Int8Array(new Set([1, 2])), new Int8Array({ length: 1, 0: '7' }), Int8Array.from('12', (x) => x * 2)],
  () => [new Uint16Array(new ArrayBuffer(8), 2, 2)].map((a) => [a.length, a.byteLength, a.byteOffset]),
  () => new Uint16Array(new ArrayBuffer(8), 1),
  () => new Uint16Array(new ArrayBuffer(3)),
  () => new Uint16Array(new ArrayBuffer(8), 2, 4),
  () => new Uint8Array(-1),
  () => new Float64Array(2 ** 50),
  () => Uint8Array(1),
  () => after(counting(), (a) => a.subarray(1, -1).fill(9)),
  () => after(counting(), (a) => a.slice(1).fill(9)),
  () => after(counting(Uint8Array), (a) => new Uint16Array(a.buffer).set(a.subarray(0, 2))),
  () => [counting().copyWithin(1, 0), counting().reverse(), after(counting(), (a) => a.set([7, 8], 2))],
  () => counting().set([1], 4),
  () => [Float64Array.of(NaN, 10, 0, -0, 9).sort(), counting().sort((a, b) => b - a)],
  () => [counting().map((x) => x * 2), counting().filter((x) => x % 2)],
  () => [counting().reduceRight((a, b) => a + '' + b), counting().at(-1), String(counting()), [...counting().entries()][1]],
  () => Object.defineProperty(counting(), 'length', { value: 1 }).join('-'),
  () => Int8Array.prototype.join.call([1]),
  () => new (class Samples extends Int16Array {})(2).map(Number),
  () => Object.keys(after(counting(), (a) => (a[4] = a[-1] = a[0.5] = a.extra = 1))),
  () => [counting().buffer.slice(2, -2), ArrayBuffer.isView(counting()), ArrayBuffer.isView([])],
  () => after(new DataView(new ArrayBuffer(8), 1), (v) => (v.setUint16(0, 0x102), v.setFloat32(2, 1, true))),
  () => [new DataView(Uint8Array.of(255, 1).buffer)].map((v) => [v.getInt16(0), v.getInt16(0, true), v.getInt8(0)]),
  () => new DataView(new ArrayBuffer(4)).getUint32(1),
);
