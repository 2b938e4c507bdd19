// A utility belt, which also compiles templates with the Function constructor.
const _ = require('lodash');

const orders = _.times(40, (id) => ({ id, city: ['Århus', 'São Paulo', 'new york'][id % 3], total: (id * 37) % 101 }));
const nested = { when: new Date(0), pattern: /a/g, bytes: Uint8Array.of(1), lookup: new Map([[1, { a: [2] }]]) };
const results = [
  _(orders).groupBy('city').mapValues((group) => _.round(_.meanBy(group, 'total'), 2)).value(),
  _.orderBy(orders, ['city', 'total'], ['asc', 'desc']).map(_.property('id')),
  _.uniq(orders.map(({ city }) => `${_.kebabCase(city)} ${_.startCase(city)}`)),
  _.isEqual(_.cloneDeep(nested), nested),
  _.merge({ a: [{ b: 1 }] }, _.set({}, 'a[0].c["d.e"]', 2)),
  _.template('<% data.forEach((tag) => { %><%- tag %>;<% }) %>', { variable: 'data' })(['<b>', '&']),
  _.truncate('😀 '.repeat(30), { length: 15, separator: / +/ }),
];
console.log(JSON.stringify(results, null, 1));
_.debounce(console.log, 1)('debounced');
