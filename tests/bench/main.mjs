// Measures Porthole beside Node and QuickJS. scripts/bench runs it.
//
// A figure is { name, measure(command, options), peer?, targets?, once?, smaller? }. Each call of
// `measure` starts its own processes, and returns { label: number }.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { demovm } from '../e2e/support/paths.mjs';
import { commands } from './figures/commands.mjs';
import { engine } from './figures/engine.mjs';
import { hosts } from './figures/hosts.mjs';
import { luaModule } from './figures/lua.mjs';
import { overhead } from './figures/overhead.mjs';
import { snapshots } from './figures/snapshots.mjs';
import { tracking } from './figures/tracking.mjs';
import { wide } from './figures/wide.mjs';
import { meanRows, rowsOf, table } from './report.mjs';

const GROUPS = [snapshots, tracking, overhead, engine, luaModule, hosts, commands, wide];
const DEFAULT_PATTERN = '^(snapshot|tracking|overhead|engine|lua|hosts)/';

const USAGE = `usage: scripts/bench [OPTION...] [PATTERN]
  PATTERN       a regular expression for the names of the figures (default '${DEFAULT_PATTERN}');
                'wide/.*/1M' tries every shape of heap at one size, and '.' runs everything
  --list        print the names that match
  --runs N      processes for each figure and program; the table has medians and ranges (default 3)
  --scale X     multiplies the sizes of heaps and the lengths of runs (default 1: a million objects)
  --node PATH   the Node to compare with (default: node)
  --qjs PATH    the QuickJS to compare with (default: qjs)
  --json FILE   also save every sample`;

function readOptions() {
  const text = (fallback) => ({ type: 'string', default: fallback });
  const { values, positionals } = parseArgs({
    options: {
      runs: text('3'),
      scale: text('1'),
      node: text('node'),
      qjs: text('qjs'),
      json: text(''),
      list: { type: 'boolean' },
      help: { type: 'boolean' },
    },
    allowPositionals: true,
  });
  const options = {
    ...values,
    runs: Number(values.runs),
    scale: Number(values.scale),
    pattern: new RegExp(positionals.join('|') || DEFAULT_PATTERN),
  };
  // The programs run in folders of their own.
  for (const peer of ['node', 'qjs']) if (options[peer].includes('/')) options[peer] = resolve(options[peer]);
  if (!(Number.isInteger(options.runs) && options.runs > 0)) throw new Error('--runs needs a whole number above 0');
  if (!(options.scale > 0)) throw new Error('--scale needs a number above 0');
  return options;
}

/** The programs take turns, and swap who goes first, so that a change in load falls on both. */
async function sample(figure, options) {
  const sides = [{ command: [demovm, '--max-heap-size=8192'], samples: [] }];
  if (figure.peer) sides.push({ command: [options[figure.peer]], samples: [] });
  const sizes = {
    objects: Math.ceil(1e6 * options.scale),
    stretch: (amount) => Math.ceil(amount * Math.min(Math.max(options.scale, 0.1), 4)),
  };
  for (let run = 0; run < (figure.once ? 1 : options.runs); run++) {
    for (const { command, samples } of run % 2 ? [...sides].reverse() : sides) {
      samples.push(await figure.measure(command, { ...sizes, run, node: options.node }));
    }
  }
  return sides.map(({ samples }) => samples);
}

function versionOf(program) {
  try {
    return execFileSync(program, ['--version'], { encoding: 'utf8', stdio: 'pipe' }).trim();
  } catch (error) {
    if (error.code === 'ENOENT') throw new Error(`there is no ${program} to compare with`, { cause: error });
    return /version (\S+)/.exec(error.stdout)?.[1] ?? ''; // The original QuickJS prints its usage.
  }
}

async function runGroup(figures, means, options) {
  const peer = figures.find((figure) => figure.peer)?.peer;
  const peerHeading = peer && `${peer} ${versionOf(options[peer])}`;
  const sampled = new Map();
  const rows = [];
  for (const figure of figures) {
    console.error(`${figure.name}...`);
    try {
      const [ours, theirs] = await sample(figure, options);
      sampled.set(figure.name, ours);
      rows.push(...rowsOf(figure, { ours, theirs, smaller: sampled.get(figure.smaller) }));
    } catch (error) {
      console.error(`${figure.name} failed: ${error.message}`);
      process.exitCode = 1;
    }
  }
  rows.push(...meanRows(rows, means));
  console.log(`${table(rows, peerHeading)}\n`);
  return rows;
}

async function main(options) {
  if (options.help) return console.log(USAGE);
  const groups = GROUPS.map((group) => ({
    ...group,
    figures: group.figures.filter(({ name }) => options.pattern.test(name)),
  })).filter(({ figures }) => figures.length > 0);
  if (groups.length === 0) throw new Error(`no figure matches ${options.pattern}`);
  if (options.list) return console.log(groups.flatMap(({ figures }) => figures.map(({ name }) => name)).join('\n'));

  console.log(
    `${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB; scale ${options.scale}\n`,
  );
  const rows = [];
  for (const { figures, means } of groups) rows.push(...(await runGroup(figures, means, options)));
  const verdicts = rows.flatMap(({ met, linear }) => [met, linear]).filter((met) => met !== undefined);
  console.log(`${verdicts.filter(Boolean).length} of ${verdicts.length} targets met`);
  if (options.json) writeFileSync(options.json, JSON.stringify(rows, null, 2));
}

try {
  await main(readOptions());
} catch (error) {
  console.error(`bench: ${error.message}\n${USAGE}`);
  process.exitCode = 2;
}
