const show = require('../support/show');

const refuses = (text) => {
  try {
    JSON.parse(text);
    return false;
  } catch (error) {
    return error instanceof SyntaxError;
  }
};

show(
  () => JSON.parse(' {"a": [1, -0, 2.5e3, true, null], "1": {}, "a€": "\\u20ac\\n\\/\\ud800"} '),
  () => JSON.parse('{"a": 1, "b": 2, "a": 3}'),
  () => Object.keys(JSON.parse('{"__proto__": null}')),
  () => ['', '01', '1.', '-', '+1', '[1,]', '{"a":1,}', "'a'", '"\n"', '"\\x41"', 'nul', '1 2', '\ufeff1', '1\0'].every(refuses),
  () => JSON.parse('{"a": [1, 2], "b": 3}', (key, value) => (value === 2 ? undefined : key === 'b' ? [key] : value)),
  () => JSON.stringify({ a: undefined, b: [undefined, NaN, -0, () => {}], c: new Date(0), [Symbol()]: 1 }),
  () => JSON.stringify('"\\\b\x1f\x7f\ud800😀\udc00'),
  () => JSON.stringify([new Number(1), new String('s'), new Boolean(false), Object(Symbol())]),
  () => JSON.stringify({ a: [], b: {}, c: [{ d: 1, e: undefined }] }, null, 2),
  () => [JSON.stringify([1], null, 'abcdefghijkl'), JSON.stringify([1], null, 1.9)],
  () => JSON.stringify({ b: 1, a: { a: 2, c: 3 }, 1: 4 }, ['a', 1, 'a', new String('b'), null]),
  () => JSON.stringify({ a: { toJSON: (key) => key } }, (key, value) => (key ? [value].length : value)),
  () => [JSON.stringify(undefined), JSON.stringify(Math.abs)],
  () => {
    const loop = { inner: [] };
    loop.inner.push(loop);
    return JSON.stringify(loop);
  },
);
