// Heaps of many shapes. Each builder makes about `count` objects, strings and closures in all.
'use strict';

class Branch {
  constructor(id, parent) {
    this.id = id;
    this.label = `b-${id}`;
    this.parent = parent;
    this.left = null;
    this.right = null;
  }
}

class Link {
  constructor(value, next) {
    this.value = value;
    this.next = next;
  }
}

class Handler {
  constructor(topic, callback) {
    this.topic = topic;
    this.callback = callback;
  }
}

function branch(id, count, parent) {
  if (id >= count) return null;
  const made = new Branch(id, parent);
  made.left = branch(2 * id + 1, count, made);
  made.right = branch(2 * id + 2, count, made);
  return made;
}

function times(count, make) {
  const made = [];
  for (let i = 0; i < count; i++) made.push(make(i));
  return made;
}

const adder = (total) => (amount) => (total += amount);

function* suspended(link) {
  yield link.value;
  return link;
}

function recurse(depth, action) {
  return depth === 0 ? action() : [recurse(depth - 1, action)][0];
}

/** Returns a function that calls `action` by the path that its first argument spells in base 16. */
function maze() {
  const sources = times(16, (i) => `function turn${i}(path, action) { return [path ? turns[path & 15](path >>> 4, action) : action()][0]; }`);
  return new Function(`const turns = [${sources}]; return turns[0];`)();
}

const shapes = {
  tree: (count) => branch(0, count / 2, {}),
  list(count) {
    let head = {};
    for (let i = 0; i < count; i++) head = new Link(i, head);
    return head;
  },
  map(count) {
    const handlers = new Map();
    for (let i = 0; i < count / 4; i++) {
      const topic = `t-${i}`;
      handlers.set(topic, new Handler(topic, adder(i)));
    }
    return handlers;
  },
  strings: (count) => times(count, (i) => `é-${i}`),
  // A tenth as many, since each is 2,000 characters long. Joining makes them flat on any engine.
  'long-strings': (count) => times(count / 10, (i) => [i, 'x'.repeat(2000)].join('')),
  array: (count) => times(count, (i) => new Link(i + 0.5, null)),
  dictionaries: (count) =>
    times(count / 2000, (i) => Object.fromEntries(times(1000, (j) => [`k${i}-${j}`, new Link(j, null)]))),
  // 200,000 functions to the million, each of which has run and allocated.
  functions: (count) =>
    times(count / 5000, (i) => {
      const sources = times(1000, (j) => `function f${i}_${j}() { return { n: ${j} }; }`);
      return new Function(`return [${sources}];`)().map((made) => [made, made()]);
    }),
  // Built at every depth down to 5,000 frames.
  recursion: (count) => times(50, (i) => recurse(100 * (i + 1), () => shapes.list(count / 50))),
  // Each hundred objects are made on a stack of their own.
  stacks(count) {
    const walk = maze();
    return times(count / 100, (i) => walk(Math.imul(i + 1, 0x9e3779b1) >>> 0, () => shapes.map(100)));
  },
  generators: (count) =>
    times(count / 3, (i) => {
      const generator = suspended(new Link(i, null));
      generator.next();
      return generator;
    }),
  weakmap(count) {
    const keys = times(count / 2, (i) => new Link(i, null));
    return [keys, new WeakMap(keys.map((key) => [key, new Link(0, key)]))];
  },
};

Object.assign(globalThis.bench, {
  shapes,
  heap: null,
  build(shape, count) {
    this.heap = shapes[shape](count);
  },
});
