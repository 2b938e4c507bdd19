// CommonJS modules: how they are found, run and remembered.
import assert from 'node:assert/strict';
import test from 'node:test';
import { runScript } from './run.mjs';

const OWN_NAME = 'module.exports = __filename';

test('require finds what Node finds', async (t) => {
  const expected = {
    './file': 'file.js',
    './folder': 'folder/index.js',
    './both': 'both.js',
    './both/': 'both/index.js',
    './folder/../file.js': 'file.js',
    plain: 'node_modules/plain/lib/start.js',
    'plain/extra': 'node_modules/plain/extra.js',
    '@scope/modern': 'node_modules/@scope/modern/common.cjs',
    '@scope/modern/parts/one': 'node_modules/@scope/modern/dist/one.js',
    './folder/deep/uses-plain': 'node_modules/plain/lib/start.js',
  };
  const files = {
    ...Object.fromEntries(Object.values(expected).map((path) => [path, OWN_NAME])),
    'folder/deep/uses-plain.js': 'module.exports = require("plain")',
    'node_modules/plain/package.json': '\ufeff{ "main": "lib/start" }\r\n',
    'node_modules/@scope/modern/package.json': JSON.stringify({
      main: 'wrong.js',
      exports: { '.': [{ import: './wrong.mjs', require: './common.cjs' }], './*': null, './parts/*': './dist/*.js' },
    }),
  };
  const source = `for (const name of ${JSON.stringify(Object.keys(expected))}) console.log(require(name))`;
  const { stdout, stderr } = await runScript(t, source, files);
  assert.equal(stderr, '');
  assert.deepEqual(stdout.trimEnd().split('\n'), Object.values(expected));
});

test('a module runs once, in its own scope, and may be part of a cycle', async (t) => {
  const source = `
    console.log(require('./a') === require('./a.js'), typeof secret, require('./data'), require.main === module);
    delete require.cache[require.resolve('./b')];
    require('./b');`;
  const { stdout } = await runScript(t, source, {
    'a.js': 'var secret = 1; this.early = 1; require("./b"); exports.late = 2; return; exports.never = 3;',
    'b.js': 'console.log(require("./a"), require.main === module)',
    'data.json': '[1]',
  });
  assert.equal(stdout, '{ early: 1 } false\ntrue undefined [ 1 ] true\n{ early: 1, late: 2 } false\n');
});

test('a module that fails says why, and is tried again', async (t) => {
  const source = `
    for (const name of ['./absent', 'net', './bad.json', './throws', './throws']) {
      try { require(name) } catch (error) { console.log(error.code, error.message) }
    }`;
  const { stdout } = await runScript(t, source, { 'bad.json': '{\n  "a": 1,\n}', 'throws.js': 'throw new Error("no")' });
  const [absent, builtIn, json, ...thrown] = stdout.trimEnd().split('\n');
  assert.match(absent, /^MODULE_NOT_FOUND Cannot find module '\.\/absent'/);
  assert.match(builtIn, /none of Node's built-in modules/);
  assert.match(json, /bad\.json: Unexpected token '}' .* \(line 3 column 1\)/);
  assert.deepEqual(thrown, ['undefined no', 'undefined no']);
});

test("Node's built-in modules are refused by name, unless a package has the name", async (t) => {
  const names = ['fs', 'node:fs', 'module'];
  const source = `
    console.log(require('path').sep);
    for (const name of ${JSON.stringify(names)}) try { require(name) } catch (error) { console.log(error.message) }`;
  const { stdout } = await runScript(t, source, { 'node_modules/path/index.js': 'exports.sep = "/"' });
  const [separator, ...messages] = stdout.trimEnd().split('\n');
  assert.equal(separator, '/');
  names.forEach((name, i) => assert.match(messages[i], RegExp(`'${name}'.*none of Node's built-in modules`)));
});
