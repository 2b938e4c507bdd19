const show = require('../support/show');

show(
  () => [(0.5).toFixed(0), (1.005).toFixed(2), (-1e-7).toFixed(2), (-0).toFixed(1), 1e21.toFixed(2)],
  () => [(123.456).toExponential(), (0).toExponential(2), (25).toExponential(0), NaN.toExponential(200)],
  () => [(123.456).toPrecision(2), (0.00001).toPrecision(1), (1e-7).toPrecision(3), (10).toPrecision()],
  () => (1).toFixed(101),
  () => (1).toPrecision(0),
  () => (1).toString(37),
  () => [(255).toString(16), (-255.5).toString(2), (0.1).toString(3), (2 ** 70).toString(36)],
  () => [(1234567.891).toLocaleString(), (-1000).toLocaleString('en-US', { minimumFractionDigits: 2 })],
  () => [552078034961596.1, 1e-7, 0.9999, 1e15].map((x) => x.toLocaleString()),
  () => ['  42px', '-0', '0x1F', '1e3', '', '9007199254740993'].map((text) => parseInt(text)),
  () => [parseInt('z', 36), parseInt('0x10', 10), parseInt('11', 1), parseInt('11', 2 ** 32 + 2)],
  () => ['\u20281.5e3x', '.5', '1e', '-Infinityx', 'e5', '0x10'].map(parseFloat),
  () => [Number(), Number(''), Number('0b11'), Number('1_0'), Number(null), Number([7])],
  () => [Number.isInteger(5.0), Number.isSafeInteger(2 ** 53), Number.isNaN('x'), isNaN('x')],
  () => [Number.parseInt === parseInt, Number.MIN_VALUE, new Number(3) + 1],
  () => Number.prototype.valueOf.call('1'),
);
