const show = require('../support/show');

show(
  () => [0.5, -0.5, 2.5, -2.5, 0.49999999999999994, 2 ** 52 + 1].map(Math.round),
  () => [Math.max(), Math.min(), Math.max(-0, 0), Math.min(0, -0), Math.max(1, NaN, 3)],
  () => [Math.hypot(), Math.hypot(3, 4), Math.hypot(NaN, Infinity), Math.hypot(3e200, 4e200) < Infinity],
  () => [Math.pow(1, Infinity), Math.pow(NaN, 0), Math.pow(-8, 1 / 3), Math.cbrt(27)],
  () => [Math.clz32(0), Math.clz32(-1), Math.imul(0xffffffff, 5), Math.fround(5.05)],
  () => [Math.sign(-0), Math.trunc(-0.9), Math.ceil(-0.1), Math.abs('-2'), Math.log2(8)],
  () => Array.from({ length: 50 }, Math.random).every((x) => x >= 0 && x < 1),
  () => Object.getOwnPropertyDescriptor(Math, 'PI'),
  () => {
    const seen = [];
    Math.min(NaN, { valueOf: () => seen.push('converted') });
    return seen;
  },
);
