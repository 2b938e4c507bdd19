// Turns samples into rows, holds them against their targets, and prints them as Markdown.
import { geometricMean, median } from './measure.mjs';

/** A cost for each unit of input may grow by this much when the input is ten times larger. */
const GROWTH = 1.5;
const PER_UNIT = /\((ns|bytes) an? \w+\)$/;

const format = (value) =>
  Math.abs(value) >= 1000 ? Math.round(value).toLocaleString('en') : String(Number(value.toPrecision(3)));

/** Noise can make a small overhead negative, and then there is no ratio. */
const ratioOf = (ours, other) => (ours > 0 && other > 0 ? ours / other : undefined);

function judge({ ours, ratio }, { timesLess, timesMore, atMost, atLeast }) {
  if (atMost) return { goal: `at most ${format(atMost)}`, met: ours.median <= atMost };
  if (atLeast) return { goal: `at least ${format(atLeast)}`, met: ours.median >= atLeast };
  if (ratio === undefined) return { goal: 'lost in noise' };
  if (timesLess) return { goal: `${timesLess}x less`, met: 1 / ratio >= timesLess };
  return { goal: `${timesMore}x or more`, met: ratio >= timesMore };
}

function spreadOf(samples, label) {
  const values = samples.map((sample) => sample[label]);
  return { median: median(values), values };
}

const judged = (row, target) => ({ ...row, ...(target && judge(row, target)) });

/** The rows of one figure, from its samples and any of its peer and of its next smaller size. */
export function rowsOf(figure, { ours, theirs, smaller }) {
  return Object.keys(ours[0]).map((label) => {
    const row = { figure: figure.name, label, ours: spreadOf(ours, label), other: theirs && spreadOf(theirs, label) };
    row.ratio = ratioOf(row.ours.median, row.other?.median);
    if (smaller && PER_UNIT.test(label)) row.growth = ratioOf(row.ours.median, spreadOf(smaller, label).median);
    if (row.growth) row.linear = row.growth <= GROWTH;
    return judged(row, figure.targets?.[label]);
  });
}

/** For each label of `means`, a row with the geometric mean of that label's ratios. */
export function meanRows(rows, means = {}) {
  return Object.entries(means).flatMap(([label, target]) => {
    const ratios = rows.filter((row) => row.label === label).map((row) => row.ratio);
    if (ratios.length < 2) return [];
    const ratio = ratios.includes(undefined) ? undefined : geometricMean(ratios);
    return [judged({ figure: `geometric mean of ${ratios.length}`, label, ratio }, target)];
  });
}

function formatSpread(spread) {
  if (!spread) return '';
  const [low, high] = [Math.min, Math.max].map((end) => format(end(...spread.values)));
  return format(spread.median) + (low === high ? '' : ` (${low} to ${high})`);
}

function formatRatio(ratio) {
  if (ratio === undefined) return '';
  return ratio < 1 ? `${format(1 / ratio)}x less` : `${format(ratio)}x`;
}

const verdict = (text, met) => text + (met === false ? ': MISSED' : '');

/** Leaves out the columns that no row fills. */
export function table(rows, peer) {
  const headings = ['Figure', 'Measure', 'Porthole', peer, 'Ratio', 'Target', `Growth (at most ${GROWTH}x)`];
  const cells = rows.map(({ figure, label, ours, other, ratio, goal = '', met, growth, linear }) => [
    figure,
    label,
    formatSpread(ours),
    formatSpread(other),
    formatRatio(ratio),
    verdict(goal, met),
    verdict(formatRatio(growth), linear),
  ]);
  const lines = [headings, ...cells].map((line) => line.filter((_, column) => cells.some((row) => row[column])));
  const widths = lines[0].map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  lines.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  return lines.map((line) => `| ${line.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`).join('\n');
}
