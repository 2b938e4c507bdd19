// Discovery, and who may connect.
import assert from 'node:assert/strict';
import { existsSync, statSync } from 'node:fs';
import test from 'node:test';
import { INSPECT, STAY, attach, launch } from '../support/target.mjs';

const REFUSED = /Unexpected server response: 4\d\d/;
const idOf = async (target) => new URL(await target.url()).pathname.slice(1);

test('discovery describes the target as chrome://inspect needs', async (t) => {
  const { target } = await attach(t);
  const version = JSON.parse((await target.get('/json/version')).body);
  assert.ok(version.Browser && version['Protocol-Version']);
  const url = await target.url();
  for (const path of ['/json', '/json/list']) {
    const [entry, ...others] = JSON.parse((await target.get(path)).body);
    assert.deepEqual(others, []);
    assert.deepEqual([entry.type, entry.id, entry.webSocketDebuggerUrl], ['node', await idOf(target), url]);
    assert.match(entry.title, /main\.js/);
    assert.equal(entry.devtoolsFrontendUrl, await target.devToolsUrl());
  }
  assert.ok(target.stderr.includes(await target.devToolsUrl()), 'the banner says how to open DevTools');
});

test('each run has its own random id', async (t) => {
  const ids = await Promise.all([1, 2, 3].map(() => idOf(launch(t, STAY, { flags: [INSPECT] }))));
  assert.equal(new Set(ids).size, ids.length);
  for (const id of ids) assert.match(id, /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
});

test('a wrong path is refused', async (t) => {
  const { target } = await attach(t);
  const url = await target.url();
  const { origin } = new URL(url);
  for (const wrong of [`${origin}/`, `${origin}/json`, url.slice(0, -1), `${url}0`]) {
    await assert.rejects(target.connect({ url: wrong }), REFUSED, wrong);
  }
  for (const path of ['/', '/main.js', '/json/other']) assert.ok((await target.get(path)).status >= 400, path);
});

test('only local names are accepted as Host', async (t) => {
  const { target } = await attach(t);
  for (const Host of ['rebound.example', 'localhost.rebound.example', '127.0.0.1.rebound.example:80']) {
    await assert.rejects(target.connect({ headers: { Host } }), REFUSED, Host);
    const { status, body } = await target.get('/json', { Host });
    assert.ok(status >= 400 && !body.includes(await idOf(target)), Host);
  }
  for (const Host of ['localhost', 'localhost:1234', '127.0.0.1:1234', '[::1]:1234']) {
    assert.equal((await target.get('/json', { Host })).status, 200, Host);
  }
});

test('a web page is refused unless its origin is named', async (t) => {
  const { target } = await attach(t, '', { flags: ['--inspect-allow-origin=https://tools.example'] });
  const strangers = ['https://other.example', 'https://tools.example.other.example', 'http://tools.example', 'null'];
  for (const Origin of strangers) {
    await assert.rejects(target.connect({ headers: { Origin } }), REFUSED, Origin);
    assert.ok((await target.get('/json', { Origin })).status >= 400, Origin);
  }
  for (const Origin of ['devtools://devtools', 'https://tools.example']) {
    assert.equal(await (await target.connect({ headers: { Origin } })).evaluate('1 + 1'), 2);
  }
});

test('--inspect-publish-uid=stderr keeps the id out of discovery', async (t) => {
  const { target } = await attach(t, '', { flags: ['--inspect-publish-uid=stderr'] });
  assert.ok(!(await target.get('/json/list')).body.includes(await idOf(target)));
});

test('a port in use is an error that names the cause', async (t) => {
  const { host } = new URL(await (await attach(t)).target.url());
  const second = launch(t, STAY, { flags: [`--inspect=${host}`] });
  assert.notEqual((await second.exited()).code, 0);
  assert.match(second.stderr, /already in use/i);
  assert.ok(second.stderr.includes(host));
  assert.equal(second.stdout, '');
});

test('--inspect=unix:PATH listens on a socket of its owner alone, and removes it', async (t) => {
  const target = launch(t, `var timer = setInterval(() => {}, 1000);`, { flags: ['--inspect=unix:vm.sock'] });
  const id = (await target.url()).split(':').at(-1);
  assert.equal(statSync(target.path('vm.sock')).mode & 0o077, 0);
  const client = await target.connect({ url: `ws+unix://${target.path('vm.sock')}:${id}` });
  await client.until('the script to run', () => client.evaluate('typeof timer !== "undefined"'));
  await client.evaluate('clearInterval(timer)');
  await client.close();
  assert.equal((await target.exited()).code, 0);
  assert.ok(!existsSync(target.path('vm.sock')));
});

test('getScriptSource serves loaded scripts only', async (t) => {
  const client = await attach(t, '', { files: { 'secret.txt': 'private' } });
  await client.call('Debugger.enable');
  for (const scriptId of ['secret.txt', client.target.path('secret.txt'), '0', '-1', '99999', '']) {
    await assert.rejects(client.call('Debugger.getScriptSource', { scriptId }), { code: -32000 }, scriptId);
  }
});
