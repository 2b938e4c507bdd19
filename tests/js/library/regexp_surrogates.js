// Under `u`, a surrogate without its partner is a character like any other.
const show = require('../support/show');

const spans = (regexp, text) => [...text.matchAll(regexp)].map((m) => `${m.index}+${m[0].length}`).join(' ');
const mixed = 'a😀\udc00\ud800😁b\ud800';
const long = '😀'.repeat(300);

function from(index, regexp, text) {
  regexp.lastIndex = index;
  return [regexp.test(text), regexp.lastIndex];
}

show(
  () => [/./gu, /[^a]+/gu, /\S\S/gu, /(?:)/gu].map((regexp) => spans(regexp, mixed)),
  () => [/\p{Cs}/gu, /\P{L}+/gu, /[\ud800-\udbff]/gu, /\ud83d|\ude00/gu].map((regexp) => spans(regexp, mixed)),
  () => [/(?<=\udc00)./gu, /(?<=a.+)b/gu, /.$/gu].map((regexp) => spans(regexp, mixed)),
  () => JSON.stringify(/(x)?(😀)(.)(.)/u.exec(mixed)),
  () => [/^(.)\1/u.test('\ud83d😀'), /^(.)\1/u.test('\ud83d\ud83d')],
  () => [from(3, /./uy, mixed), from(5, /./uy, mixed), from(9, /$/uy, mixed)],
  // A slice can cut a pair of a text that was found whole.
  () => [long, long.slice(1), long.slice(0, -1), long.slice(2)].map((text) => spans(/\p{Cs}/gu, text)),
  // Texts of one length, which may come to lie at one address.
  () => [0, 2, 4].map((at) => (gc(), spans(/\p{Cs}/gu, long.slice(0, at) + 'x\ud800' + long.slice(at)))),
);
