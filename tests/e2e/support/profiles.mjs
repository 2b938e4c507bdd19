// Reads CPU profiles, sampled heap profiles and the live timeline.
import assert from 'node:assert/strict';
import { PATIENCE_MS } from './wait.mjs';

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** A well-formed .cpuprofile. Each node gains a `stack` such as 'leaf < caller < (root)'. */
export class CpuProfile {
  constructor(json) {
    Object.assign(this, json);
    const byId = new Map(this.nodes.map((node) => [node.id, node]));
    assert.equal(byId.size, this.nodes.length, 'node ids are unique');
    this.nodes[0].stack = this.nodes[0].callFrame.functionName;
    assert.equal(this.nodes[0].stack, '(root)');
    const reached = [this.nodes[0]];
    for (const parent of reached) {
      for (const id of parent.children ?? []) {
        const child = byId.get(id);
        assert.ok(child && !child.stack, `node ${id} exists and has one parent`);
        child.stack = `${child.callFrame.functionName} < ${parent.stack}`;
        reached.push(child);
      }
    }
    assert.equal(reached.length, this.nodes.length, 'every node hangs from the root');
    assert.equal(this.samples.length, this.timeDeltas.length, 'each sample has a time');
    assert.ok(this.startTime > 0, 'DevTools shows nothing for a start time of 0');
    assert.ok(this.startTime + sum(this.timeDeltas) <= this.endTime, 'the samples lie inside the recording');
    /** The stack of each sample. */
    this.stacks = this.samples.map((id) => byId.get(id).stack);
  }

  static async stop(client) {
    return new CpuProfile((await client.call('Profiler.stop')).profile);
  }

  /** The number of samples whose stack matches. */
  count(pattern) {
    return this.stacks.filter((stack) => pattern.test(stack)).length;
  }

  nodesOf(name) {
    return this.nodes.filter((node) => node.callFrame.functionName === name);
  }

  /** The samples taken on one line of a function, counted from 1. */
  ticksOn(name, line) {
    const lines = this.nodesOf(name).flatMap((node) => node.positionTicks ?? []);
    return sum(lines.filter((each) => each.line === line).map((each) => each.ticks));
  }
}

/** The bytes that a node of a .heapprofile and its callees allocated. */
export const sampledBytes = (node) => node.selfSize + sum(node.children.map(sampledBytes));

/** The bytes that the function called `name` and its callees allocated. */
export const sampledBytesUnder = (node, name) =>
  node.callFrame.functionName === name
    ? sampledBytes(node)
    : sum(node.children.map((child) => sampledBytesUnder(child, name)));

/** The timeline's bars as a client now sees them: interval -> { count, size }. */
export function timelineBars(client) {
  const bars = new Map();
  for (const { statsUpdate } of client.seen('HeapProfiler.heapStatsUpdate')) {
    for (let at = 0; at < statsUpdate.length; at += 3) {
      bars.set(statsUpdate[at], { count: statsUpdate[at + 1], size: statsUpdate[at + 2] });
    }
  }
  return bars;
}

export const timelineObjects = (client) => sum([...timelineBars(client).values()].map((bar) => bar.count));

/**
 * Profiles `expression`, run over and over and for longer each time, until `wanted` samples match
 * `pattern` and the assertions of `settled` hold. On a busy machine samples come in clumps, so shares
 * take longer to settle. Those of a faulty profiler settle on the wrong value.
 */
export async function profileUntil(client, expression, { pattern, wanted, settled, interval = 200 }) {
  for (let ms = 200; ; ms *= 2) {
    await client.startProfiler(interval);
    await client.evaluate(`for (const end = Date.now() + ${ms}; Date.now() < end; ) ${expression}; 0`);
    const profile = await CpuProfile.stop(client);
    try {
      assert.ok(profile.count(pattern) >= wanted, `fewer than ${wanted} samples match ${pattern}`);
      settled?.(profile);
      return profile;
    } catch (error) {
      if (ms > PATIENCE_MS / 4) throw error;
    }
  }
}

export function assertNear(actual, expected, tolerance, what) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what} is ${actual}, not ${expected} ± ${tolerance}`);
}
