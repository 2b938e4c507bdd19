const show = require('../support/show');

// A subclass takes the specification's general steps, and a plain RegExp their short cuts.
class General extends RegExp {}
function bothWays(regexp, use) {
  const [plain, general] = [regexp, new General(regexp)].map((pattern) => JSON.stringify(use(pattern)));
  return plain === general ? plain : { plain, general };
}

function lastIndexes(regexp, text) {
  return Array.from({ length: 4 }, () => [regexp.test(text), regexp.lastIndex].join());
}

show(
  () => /(?<year>\d{4})-(?<day>x)?/.exec('on 2021-'),
  () => [lastIndexes(/a/g, 'aba'), lastIndexes(/a/y, 'aab'), lastIndexes(/a/, 'a')],
  () => [String(new RegExp('/[/]\n', 'yg')), new RegExp().source, RegExp.prototype.flags, /a/s.dotAll],
  () => [/a/g].map((regexp) => [RegExp(regexp) === regexp, new RegExp(regexp, 'i').flags]),
  () => Object.getOwnPropertyDescriptor(/a/, 'lastIndex'),
  () => Object.freeze(/a/g).test('a'),
  () => [bothWays(/\d*/g, (r) => 'a12'.match(r)), bothWays(/x/g, (r) => 'a'.match(r))],
  () => [bothWays(/(?:)/gu, (r) => '😀a'.replace(r, '-')), bothWays(/a/gy, (r) => 'aaba'.replace(r, '-'))],
  () => bothWays(/(a)(x)?(?<c>c)/, (r) => '<ac>'.replace(r, '$1$2|$03|$10|$4|$0|$<c>|$<d>|$<')),
  () => bothWays(/(?<d>\d)(x)?/g, (r) => '1a2'.replace(r, (...all) => JSON.stringify(all))),
  () => bothWays(/\w/g, (r) => 'ab'.replace(r, (letter) => 'xy'.replace(r, letter))),
  () => [bothWays(/(,)|;/, (r) => 'a,b;'.split(r)), bothWays(/,/, (r) => 'a,b,c'.split(r, 2))],
  () => [bothWays(/a*?/, (r) => 'ab'.split(r)), bothWays(/a*/, (r) => 'ab'.split(r)), bothWays(/$/, (r) => 'a'.split(r))],
  () => [bothWays(/(?:)/u, (r) => '😀a'.split(r)), bothWays(/(?:)/, (r) => ''.split(r)), bothWays(/a/, (r) => ''.split(r))],
  () => [bothWays(/b/g, (r) => 'ab'.search(r)), 'a.c'.search('.'), 'abc'.match().index],
  () => Array.from('a1b22'.matchAll(/\d+|$/g), (match) => [match[0], match.index].join()),
  () => 'a'.matchAll(/a/),
  () => /(b)(c)/.test('abcd') && [RegExp.$1, RegExp.$3, RegExp.lastMatch, RegExp.lastParen, RegExp['$`'], RegExp["$'"]],
  () => 'abc'.replace(Object.assign(/x/, { exec: () => ({ 0: 'b', index: 1, length: 1 }) }), '[$&]'),
  () => 'abc'.split({ [Symbol.split]: (...all) => all }, 3),
  () => /a/.compile('b', 'i').test('B'),
);
