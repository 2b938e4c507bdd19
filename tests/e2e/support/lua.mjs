// Runs Lua 5.4 with the module of the build under test.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { build, sanitized } from './paths.mjs';
import { start } from './target.mjs';

/** PORTHOLE_LUA selects another interpreter. */
export const lua = process.env.PORTHOLE_LUA ?? 'lua5.4';
export const luaModule = resolve(build, 'lib/porthole.so');

/** The options of a test that needs the module. */
export const needsLua = {
  skip:
    (!existsSync(luaModule) && 'the Lua module was not built') ||
    (/thread/.test(process.env.PORTHOLE_SANITIZE) && 'ThreadSanitizer delays signals'),
};

/** A sanitizer's runtime must be loaded before the interpreter, which was built without it. */
function preloads() {
  if (!sanitized || needsLua.skip) return {};
  const libraries = execFileSync('ldd', [luaModule], { encoding: 'utf8' });
  return { LD_PRELOAD: libraries.match(/\/\S+\/lib(asan|stdc\+\+)\.so\S*/g).join(' ') };
}

export const luaEnvironment = { LUA_CPATH: `${resolve(build, 'lib')}/?.so;;`, ...preloads() };

/** The end of a script that goes on running Lua, since requests wait while it is blocked in C. */
export const LUA_STAY = `\nprint('ready') io.stdout:flush()\nwhile not done do end\n`;

/** Starts `lua -l porthole main.lua` for the length of test `t`. The agent must find no fault in the host. */
export function launchLua(t, source, { files, env } = {}) {
  const options = { files: { 'main.lua': source, ...files }, env: { ...luaEnvironment, PORTHOLE_CHECK_HOST: '1', ...env } };
  const target = start(t, [lua, '-l', 'porthole', 'main.lua'], options);
  t.after(() => assert.doesNotMatch(target.stderr, /host check/));
  return target;
}

/** Runs a script to its end, which must be a success, and returns the Target. */
export async function runLua(t, source, options) {
  const target = launchLua(t, source, options);
  assert.deepEqual(await target.exited(), { code: 0, signal: null }, target.stderr);
  return target;
}

/** Runs `source` with the inspector listening, and returns a client once it has run. */
export async function attachLua(t, source = '', { env, ...options } = {}) {
  const target = launchLua(t, source + LUA_STAY, { env: { PORTHOLE_INSPECT: '127.0.0.1:0', ...env }, ...options });
  await target.prints(/^ready$/m);
  return target.connect();
}
