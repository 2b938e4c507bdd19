// A template engine.
const mustache = require('mustache');

const template = `{{#people}}
  {{> person}}
{{/people}}{{^absent}}{{#shout}}{{title}}{{/shout}}{{/absent}} {{=<% %>=}}<%&title%>`;
const view = {
  title: 'Tom & <Jerry>',
  people: [{ name: { first: 'Zoë' }, tags: [1, 2.5] }, { name: { first: '"Al"' } }],
  shout: () => (text, render) => render(text).toUpperCase(),
};
console.log(mustache.render(template, view, { person: '{{name.first}}:{{#tags}} {{.}}{{/tags}}\n' }));
