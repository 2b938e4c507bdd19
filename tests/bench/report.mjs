// Turns samples into rows, holds them against their targets, and prints them as Markdown.
import { geometricMean, median } from './measure.mjs';

/** A cost for each node may grow by this much when the heap is ten times larger. */
const GROWTH = 1.5;

const format = (value) =>
  Math.abs(value) >= 1000 ? Math.round(value).toLocaleString('en') : String(Number(value.toPrecision(3)));

/** Noise can make a small overhead negative, and then there is no ratio. */
const ratioOf = (ours, other) => (ours > 0 && other > 0 ? ours / other : undefined);

function judge({ ours, ratio }, { timesLess, timesMore, timesAtMost, atMost, atLeast }) {
  if (atMost) return { goal: `at most ${format(atMost)}`, met: ours.median <= atMost };
  if (atLeast) return { goal: `at least ${format(atLeast)}`, met: ours.median >= atLeast };
  if (ratio === undefined) return { goal: 'lost in noise' };
  if (timesLess) return { goal: `${timesLess}x less`, met: 1 / ratio >= timesLess };
  if (timesMore) return { goal: `${timesMore}x or more`, met: ratio >= timesMore };
  return { goal: `within ${timesAtMost}x`, met: ratio <= timesAtMost };
}

function spreadOf(samples, label) {
  const values = samples.map((sample) => sample[label]);
  return { median: median(values), values };
}

const judged = (row, target) => ({ ...row, ...(target && judge(row, target)) });

/** The rows of one figure. `other` has the samples of its peer, or of its next smaller size. */
export function rowsOf(figure, ours, other) {
  return Object.keys(ours[0]).map((label) => {
    const row = { figure: figure.name, label, ours: spreadOf(ours, label), other: other && spreadOf(other, label) };
    row.ratio = ratioOf(row.ours.median, row.other?.median);
    const growth = figure.smaller && other && label.endsWith(' a node)') && { timesAtMost: GROWTH };
    return judged(row, figure.targets?.[label] ?? growth);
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

export function table(rows, otherHeading) {
  const lines = [
    ['Figure', 'Measure', 'Porthole', otherHeading, 'Ratio', 'Target'],
    ...rows.map(({ figure, label, ours, other, ratio, goal = '', met }) => [
      figure,
      label,
      formatSpread(ours),
      formatSpread(other),
      formatRatio(ratio),
      goal + (met === false ? ': MISSED' : ''),
    ]),
  ];
  const widths = lines[0].map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  lines.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  return lines.map((line) => `| ${line.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`).join('\n');
}
