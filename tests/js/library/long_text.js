// Searches that take another path once the text, or what is sought, is long.
const show = require('../support/show.js');

// A match is found wherever it lies relative to the strides in which a search is made.
function missesOf(filler, pattern, wanted) {
  const misses = [];
  for (const stride of [4096, 8192]) {
    for (let at = stride - 4; at < stride + 4; at++) {
      const text = filler.repeat(at).slice(0, at) + wanted + filler.repeat(9);
      if (text.search(pattern) !== at) misses.push(at);
    }
  }
  return misses;
}

const part = 'ab'.repeat(20) + 'c';
const text = `ab${part}${part}ab`;
const run = 'ā'.repeat(1e6);

show(
  () => [missesOf('a', /b/, 'b'), missesOf('a', /needle/i, 'NEEDLE'), missesOf('ā', /[0-9]+x/, '12x')],
  () => [missesOf('😀', /b/u, 'b'), missesOf('ā', /😀/u, '😀'), missesOf('\n', /^b/m, 'b')],
  () => [/(?<![😀a])(?!^)/u.test('😀'.repeat(5000)), /(?<![😀a])(?!^)/u.test('a' + '😀'.repeat(5000))],
  () => ['a'.repeat(4097).search(/$/), 'a'.repeat(9000).search(/^b/), /b/y.test('a'.repeat(9000) + 'b')],
  () => `${'a'.repeat(19)}!${'-'.repeat(5000)}aab`.search(/(a+)+b/),
  () => [text.indexOf(part), text.indexOf(part, 3), text.indexOf(part, 44), text.split(part)],
  () => [text.lastIndexOf(part), text.lastIndexOf(part, 42), text.lastIndexOf(part, 2), text.lastIndexOf(part, 1)],
  () => [`ā${text}`.indexOf(part), `ā${text}`.lastIndexOf(part), part.indexOf(text), part.lastIndexOf(text)],
  () => [(run + run).indexOf(run + '!'), (run + run).lastIndexOf(run + '!')],
);
