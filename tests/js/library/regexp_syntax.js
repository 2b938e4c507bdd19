// Where JavaScript's patterns and PCRE2's differ. Each case runs on a Latin-1 and a UTF-16 subject.
const show = require('../support/show');

function find(regexp, text) {
  const wide = ('€' + text.padEnd(40)).slice(1, text.length + 1);
  const [first, second] = [text, wide].map((subject) => JSON.stringify(new RegExp(regexp).exec(subject)));
  return first === second ? first : { first, second };
}

const refused = (flags, ...sources) =>
  sources.filter((source) => {
    try {
      return new RegExp(source, flags);
    } catch (error) {
      return !(error instanceof SyntaxError);
    }
  }).length === 0;

show(
  () => [find(/\s+/, 'a\u00a0\ufeff\v\u0085'), find(/[^\S\n]+/, '\n \t'), find(/\w+/, 'éa_1')],
  () => [find(/.+/, 'a\u0085b\u2028c'), find(/.+/s, 'a\nb'), find(/[^]/, '\n'), find(/[]/, 'a'), find(/[]*b/, 'b')],
  () => [find(/a$/, 'a\n'), find(/^b$/m, 'a\rb\u2029'), find(/^$/m, 'a\r\nb'), find(/\bé/, 'aé')],
  () => [find(/é+/i, 'Éé'), find(/ÿµ/i, 'ŸΜ'), find(/[a-z]/i, 'ſK'), find(/[a-z]+/iu, 'ſK'), find(/[^k]/i, 'Kx')],
  () => [find(/^.$/u, '😀'), find(/^.$/, '😀'), find(/[😀-😂]+/u, '😁😂'), find(/\ud83d\ude00{2}/u, '😀😀')],
  () => [find(/\p{Lu}\p{Letter}+/u, 'aÉté'), find(/[\P{L}x]+/u, 'ax1'), find(/\p{Script=Greek}+/u, 'aβγ')],
  () => [find(/(a)?\1b/, 'b'), find(/\1(a)/, 'aa'), find(/(a\1)+/, 'aaa'), find(/(a)\1/i, 'aA')],
  () => [find(/(?:(a)|(b))+/, 'ab'), find(/(z)((a+)?(b+)?(c))*/, 'zaacbbbcac'), find(/(a*)?b/, 'b')],
  () => [find(/(a*)*/, 'aab'), find(/(a*)*/, 'b'), find(/(a??)*/, 'aa'), find(/(?=(a))?a/, 'a')],
  // Too large for PCRE2 if each count got a copy of the group.
  () => find(new RegExp(`(x)(?:[^-]|${'[a-zα-γε-ηι-λν-ο]y|'.repeat(40)}-){2,200}(-)`), 'xaay-'),
  () => [find(/(?<=\$)\d+/, '1$23'), find(/(?<=^|, )\w+$/, 'a, bc'), find(/(?<=(\w)-)\d/, 'a-1')],
  () => [find(/(?<=\d+ *)px/, 'px 12  px'), find(/(?<!\\(?:\\\\)*)"./, 'x\\"a\\\\"b"c'), find(/(?<=a(?:b|cd){1,2})e./, 'e1abcde2')],
  () => '1234567.12345'.replace(/\B(?<!\.\d*)(?=(\d{3})+(?!\d))/g, ','),
  () => [find(/\8\07\cJ\c/, '8\x07\n\\c'), find(/[\b\c1\d-x]+/, '\b\x11-x'), find(/\u{2}\x4\k/, 'uux4k')],
  () => [find(/a{,1}]{/, 'a{,1}]{'), find(/\Q\E\z\h/, 'QEzh'), find(/[[:a:]]/, ':]'), find(/(?=a)*a#b c/, 'a#b c')],
  () => refused('', '(', ')', '[', '\\', 'a**', '+', '{1}', 'a{2,1}', '[b-a]', '(?x)', '(?<=a)+', '^*', 'a++'),
  () => refused('', '(?<1>a)', '(?<a>.)(?<a>.)', '(?<a>.)\\k<b>', '(?<a>.)\\k', '(?<a'),
  () => refused('u', '{', ']', '\\a', '\\1', '\\00', '\\c', '\\u{110000}', '[\\d-x]', '(?=a)*', '\\p{Nope}', '\\p{Greek}', '\\-'),
  () => ['gg', 'x', 'G'].every((flags) => refused(flags, 'a')),
);
