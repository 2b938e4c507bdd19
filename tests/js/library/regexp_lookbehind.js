// A lookbehind runs from right to left, so a repeated group keeps its leftmost text.
const show = require('../support/show');

const groups = (regexp) => JSON.stringify(regexp.exec('1a2b3c4d!').slice(1));

show(
  () => [/(?<=(.){2})!/, /(?<=(?:(\d)(\D)){3})!/, /(?<=((.){2}){3})!/, /(?<=(\d.|x.){4})!/].map(groups),
  () => [/(?<=(?:(3)c|(4)d){2})!/, /(?<=x|(.){3})!/, /(?<=(.){1})(!)/].map(groups),
  // A lookahead within it runs from left to right again.
  () => [/(?<=(?=(.){3})....)!/, /(?<=(?=(?<=(.){2}))..)!/].map(groups),
);
