const show = require('../support/show');

// Long enough to stay a rope.
const rope = 'a'.repeat(30) + '€'.repeat(30);

show(
  () => [rope.charAt(29), rope.charCodeAt(30), rope.at(-1), rope.charCodeAt(60), rope.charAt(-1)],
  () => ['😀'.codePointAt(0), '😀'.codePointAt(1), [...'a😀\ud800']],
  () => [String.fromCharCode(0x10041, 0x20ac), String.fromCodePoint(0x1f600), String(Symbol('s'))],
  () => String.fromCodePoint(1.5),
  () => String.raw`a\n${1}b${2}`,
  () => ['abcdef'.slice(-3, -1), 'abcdef'.substring(4, 1), 'abcdef'.substr(-2, 9), 'abc'.slice(2, 1)],
  () => ['5'.padStart(6, 'ab'), '5'.padEnd(3), '5'.padEnd(3, ''), '€'.repeat(3), ''.repeat(2 ** 40)],
  () => 'a'.repeat(-1),
  () => 'a'.repeat(2 ** 40),
  () => 'a'.padEnd(2 ** 40),
  () => ['\ufeff\u00a0 a \n'.trim(), ' a '.trimStart(), ' a '.trimRight(), ''.trimLeft.name],
  () => ['aXaX'.indexOf('X', 2), 'a'.indexOf('', 9), 'aXaX'.lastIndexOf('X', 2), 'aXaX'.lastIndexOf('X', NaN)],
  () => [rope.indexOf('a€'), 'aaa'.indexOf(rope.slice(0, 2)), 'a¬'.indexOf('€'), rope.lastIndexOf('a')],
  () => ['abc'.startsWith('bc', 1), 'abc'.endsWith('ab', 2), 'abc'.endsWith('abcd'), 'abc'.includes('')],
  () => 'abc'.includes(/b/),
  () => ['a,b,'.split(','), 'abc'.split('', 2), ''.split(''), ''.split(','), 'a undefined'.split()],
  () => ['abc'.replace('b', "[$&|$`|$'|$$|$1|$<x>|$]"), 'abc'.replace('b', (...all) => all.join())],
  () => ['aaa'.replaceAll('aa', 'b'), 'ab'.replaceAll('', '-'), 'a.b'.replaceAll('.', '$&$&')],
  () => 'a'.replaceAll(/a/, ''),
  () => ['Straße ÿ'.toUpperCase(), 'ΟΔΟΣ Σ İ'.toLowerCase(), 'é\ud800é𐐨'.toUpperCase()],
  () => ['e\u0301'.normalize().length, 'é'.normalize('NFD').length, 'ﬁ'.normalize('NFKC')],
  () => 'a'.normalize('nfc'),
  () => ['b', 'B', 'a', 'é', 'f', 'E', 'e', '_', '10', '9'].sort((a, b) => a.localeCompare(b)).join(' '),
  () => ['v10'.localeCompare('v9', 'en', { numeric: true }), 'É'.localeCompare('e', 'en', { sensitivity: 'base' })],
  () => 'é'.localeCompare('e\u0301'),
  () => ['a'.bold(), 'a'.link('"€"'), ''.link.length],
  () => String.prototype.trim.call(null),
  () => Object.getOwnPropertyNames(new String('ab')),
);
