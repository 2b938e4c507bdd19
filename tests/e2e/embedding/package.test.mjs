// Builds and runs the example hosts outside the checkout, in each way that a project can get Porthole.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import test from 'node:test';
import { lua, needsLua } from '../support/lua.mjs';
import { build, example, root, sanitized } from '../support/paths.mjs';
import { Snapshot } from '../support/snapshot.mjs';
import { start } from '../support/target.mjs';

const PLAIN = { skip: sanitized && 'a sanitized library links only into a sanitized program' };

/** Returns `run(program, ...args)` and `path(name)` for a folder that lasts as long as test `t`. */
function workshop(t) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'porthole-')));
  t.after(() => rmSync(folder, { recursive: true }));
  // With these, ccache finds an earlier run's objects although the folder's name differs.
  const env = { ...process.env, CCACHE_BASEDIR: folder, CCACHE_NOHASHDIR: '1' };
  const run = (program, ...args) => {
    const { status, stdout, stderr, error } = spawnSync(program, args, { cwd: folder, env, encoding: 'utf8' });
    assert.equal(status, 0, `${program} ${args.join(' ')}\n${error ?? stdout + stderr}`);
    return stdout;
  };
  return { run, env, path: (name) => join(folder, name) };
}

function buildProject({ run }, source, ...options) {
  run('cmake', '-G', 'Ninja', '-S', source, '-B', 'out', ...options);
  run('cmake', '--build', 'out', '--parallel', `${availableParallelism()}`);
}

async function checkHost(t, program) {
  const client = await start(t, [program, '127.0.0.1:0']).connect();
  await client.until('an order in a snapshot', async () => (await client.takeSnapshot()).count('Order') > 0);
}

test('installed, and then moved', PLAIN, async (t) => {
  const shop = workshop(t);
  const { run, path, env } = shop;
  run('cmake', '--install', build, '--prefix', path('first'));
  renameSync(path('first'), path('prefix'));
  cpSync(example('c-host'), path('host'), { recursive: true });
  const pcFile = run('find', path('prefix'), '-name', 'porthole.pc').trim();
  env.PKG_CONFIG_PATH = join(pcFile, '..');
  const flags = (...packages) => run('pkg-config', '--cflags', '--libs', ...packages).trim().split(/\s+/);

  await t.test('both programs run', () => {
    for (const program of ['demovm', 'porthole']) assert.match(run(path(`prefix/bin/${program}`), '--version'), /\d+\.\d+\.\d+/);
  });

  await t.test('find_package', async (t) => {
    buildProject(shop, 'host', `-DCMAKE_PREFIX_PATH=${path('prefix')}`, '-DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON');
    await checkHost(t, path('out/example-c-host'));
  });

  await t.test('pkg-config, and strict C11', async (t) => {
    run('cc', '-std=c11', '-pedantic-errors', 'host/host.c', ...flags('porthole'), '-o', 'by-hand');
    await checkHost(t, path('by-hand'));
  });

  await t.test('the headers need neither Boost nor RapidJSON', () => {
    const headers = readdirSync(path('prefix/include/porthole')).map((name) => `#include <porthole/${name}>\n`);
    writeFileSync(path('all.cpp'), headers.join(''));
    assert.doesNotMatch(run('c++', '-std=c++20', '-M', '-Iprefix/include', 'all.cpp'), /boost|rapidjson/);
  });

  await t.test('Lua loads the module, and a program that embeds Lua links', needsLua, () => {
    run(lua, '-e', `package.cpath = 'prefix/lib/lua/5.4/?.so' require('porthole').snapshot('heap')`);
    Snapshot.fromFile(path('heap')).only('_G');
    run('cc', example('lua/embed.c'), ...flags('porthole-lua', 'lua5.4'), '-o', 'embedded');
    assert.match(spawnSync(path('embedded'), ['127.0.0.1:99999'], { encoding: 'utf8' }).stderr, /^porthole: .*99999/);
  });
});

test('CPack makes a .deb and a tarball', { skip: PLAIN.skip || (!existsSync('/usr/bin/dpkg-shlibdeps') && 'there is no dpkg-dev') }, (t) => {
  const { run, path } = workshop(t);
  run('cpack', '--config', join(build, 'CPackConfig.cmake'), '-B', path('.'));
  const made = (ending) => readdirSync(path('.')).find((name) => name.endsWith(ending));
  for (const listing of [run('dpkg-deb', '--contents', made('.deb')), run('tar', '-tf', made('.tar.gz'))]) {
    for (const file of ['bin/demovm', 'bin/porthole', 'porthole/porthole.h', 'libporthole_agent.a', 'porthole-config.cmake']) {
      assert.ok(listing.includes(`/${file}\n`), file);
    }
  }
  assert.match(run('dpkg-deb', '--field', made('.deb'), 'Depends'), /libstdc\+\+/);
});

test('FetchContent builds the agent alone', PLAIN, async (t) => {
  const shop = workshop(t);
  const { run, path } = shop;
  // The working tree, since the checkout may have uncommitted changes or be no repository at all.
  for (const name of ['CMakeLists.txt', 'cmake', 'protocol', 'agent']) cpSync(join(root, name), path(`origin/${name}`), { recursive: true });
  const git = (...args) => execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@localhost', ...args], { cwd: path('origin') });
  git('init', '--quiet', '--initial-branch=main');
  git('add', '.');
  git('commit', '--quiet', '--no-gpg-sign', '--message=Porthole');

  cpSync(example('c-host/host.c'), path('host/host.c'));
  writeFileSync(path('host/CMakeLists.txt'), `
    cmake_minimum_required(VERSION 3.22)
    project(host LANGUAGES C CXX)
    include(FetchContent)
    FetchContent_Declare(porthole GIT_REPOSITORY file://${path('origin')} GIT_TAG main)
    FetchContent_MakeAvailable(porthole)
    add_executable(host host.c)
    target_link_libraries(host PRIVATE porthole::agent)`);
  const unwanted = ['Catch2', 'CLI11', 'fmt', 'ZLIB', 'PkgConfig', 'asmjit'].map((name) => `-DCMAKE_DISABLE_FIND_PACKAGE_${name}=ON`);
  buildProject(shop, 'host', '-DCMAKE_CXX_COMPILER_LAUNCHER=ccache', ...unwanted);
  await checkHost(t, path('out/host'));
  const libraries = run('find', 'out', '(', '-name', '*.a', '-o', '-name', '*.so', ')', '-printf', '%f\n');
  assert.deepEqual(libraries.trim().split('\n').sort(), ['libporthole_agent.a', 'libporthole_protocol.a']);
});
