// The manual agrees with the checkout and with the programs' --help.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import test from 'node:test';
import { marked } from 'marked';
import { demovm, porthole, root } from '../support/paths.mjs';

const read = (page) => readFileSync(resolve(root, page), 'utf8');
const pagesIn = (folder) =>
  readdirSync(resolve(root, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `${folder}/${name}`);

function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(read(page)), (token) => void (types.includes(token.type) && found.push(token)));
  return found;
}

/** As GitHub makes them. */
const anchorsOf = (page) =>
  tokensOf(page, 'heading').map(({ text }) => text.toLowerCase().replace(/[^\w -]/g, '').replaceAll(' ', '-'));

test('every link leads somewhere', () => {
  for (const page of [...pagesIn('.'), ...pagesIn('docs')]) {
    for (const { href } of tokensOf(page, 'link', 'image')) {
      if (/^https?:/.test(href)) continue;
      const [file, anchor] = href.split('#');
      const path = file ? resolve(root, dirname(page), file) : resolve(root, page);
      assert.ok(existsSync(path) && (!anchor || anchorsOf(path).includes(anchor)), `${page}: ${href}`);
    }
  }
});

const help = (...command) => execFileSync(command[0], [...command.slice(1), '--help'], { encoding: 'utf8' });
const flagsIn = (text) => text.match(/--[a-z][a-z-]*/g);

function assertDocumented(flags, ...pages) {
  const documented = flagsIn(pages.map(read).join('\n'));
  assert.deepEqual(flags.filter((flag) => !documented.includes(flag)), []);
}

test("demovm's flags are all in the manual", () => {
  assertDocumented(flagsIn(help(demovm)), 'docs/demovm.md', 'docs/ticks.md');
});

test("porthole's flags are all in the manual", () => {
  const commands = help(porthole).match(/(?<=^ {2})[a-z]+(?= {2})/gm);
  assert.ok(commands.includes('leaks'));
  assertDocumented(commands.flatMap((command) => flagsIn(help(porthole, command))), 'docs/cli.md', 'docs/ticks.md');
});
