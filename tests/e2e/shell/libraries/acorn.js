// A parser, on its own source and on a mistake.
const acorn = require('acorn');

const source = `class Größe extends Base { #n = 0x1f; async *run({ a = /[\\p{L}]+/u }, ...rest) { yield \`\${a?.b}\`; } }`;
for (const text of [source, `(${acorn.Parser.prototype.parseStatement})`]) {
  console.log(JSON.stringify(acorn.parse(text, { ecmaVersion: 2022, locations: true })));
}
try {
  acorn.parse('let a;\nlet a;', { ecmaVersion: 2022 });
} catch (error) {
  console.log(error instanceof SyntaxError, error.message, error.pos);
}
