// demovm itself against QuickJS, which is also an interpreter.
import { OFFICIAL_RUN, octaneSource } from '../../e2e/support/octane.mjs';
import { median, runToEnd } from '../measure.mjs';

const PROGRAMS = ['richards', 'deltablue', 'crypto', 'raytrace', 'earley-boyer', 'splay', 'navier-stokes'];

const octane = (program) => ({
  name: `engine/${program}`,
  peer: 'qjs',
  async measure(command) {
    const { stdout } = await runToEnd(command, octaneSource(program) + OFFICIAL_RUN);
    return { score: Number(/^score \w+ (\S+)/.exec(stdout)[1]) };
  },
});

const startUp = {
  name: 'engine/start-up',
  peer: 'qjs',
  targets: { 'an empty script (ms)': { atMost: 10 } },
  async measure(command) {
    const times = [];
    for (let i = 0; i < 20; i++) times.push((await runToEnd(command, '')).ms);
    return { 'an empty script (ms)': median(times) };
  },
};

export const engine = { figures: [...PROGRAMS.map(octane), startUp], means: { score: { timesMore: 1 } } };
