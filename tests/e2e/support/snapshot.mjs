// Reads a .heapsnapshot by its own meta section, and checks that it is well formed.
// Nodes and edges stay in typed arrays, since a large snapshot fits in no JavaScript string.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

const ZERO = '0'.charCodeAt(0);
const SEPARATORS = new Set(Buffer.from(', \r\n\t]'));
const NUMBERED_EDGES = ['element', 'hidden'];
const KEYS = ['snapshot', 'nodes', 'edges', 'trace_function_infos', 'trace_tree', 'samples', 'locations', 'strings'];

/** Cuts a flat list into objects with the given fields. */
function records(flat, fields) {
  assert.equal(flat.length % fields.length, 0, `not a whole number of [${fields}]`);
  const rows = [];
  for (let at = 0; at < flat.length; at += fields.length) {
    rows.push(Object.fromEntries(fields.map((field, column) => [field, flat[at + column]])));
  }
  return rows;
}

/** Finds the flat list called `key`, and returns the offsets of its first byte and its closing bracket. */
function findList(bytes, key, from) {
  const keyAt = bytes.indexOf(`"${key}":`, from);
  assert.ok(keyAt >= 0, `no "${key}"`);
  const start = bytes.indexOf('[', keyAt) + 1;
  return { start, end: bytes.indexOf(']', start) };
}

/** The nodes or the edges: rows of unsigned integers with named columns. */
class Table {
  constructor(bytes, { start, end }, fields, rows) {
    this.width = fields.length;
    this.columns = new Map(fields.map((field, column) => [field, column]));
    this.values = new Uint32Array(rows * this.width);
    let count = 0;
    let value = -1;
    for (let at = start; at <= end; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit <= 9) {
        value = Math.max(value, 0) * 10 + digit;
      } else if (value >= 0) {
        if (value >= 2 ** 32 || bytes[at] === '.'.charCodeAt(0)) assert.fail(`byte ${at}: not a 32-bit integer`);
        this.values[count++] = value;
        value = -1;
      } else if (!SEPARATORS.has(bytes[at])) {
        assert.fail(`byte ${at}: not a number`);
      }
    }
    assert.equal(count, this.values.length, `the header's count of [${fields}]`);
  }

  get(row, field) {
    const column = this.columns.get(field);
    return column === undefined ? undefined : this.values[row * this.width + column];
  }
}

/** One node. Each is made once, so they can be compared with === and kept in sets. */
class HeapNode {
  #snapshot;
  #ordinal;

  constructor(snapshot, ordinal, fields) {
    this.#snapshot = snapshot;
    this.#ordinal = ordinal;
    Object.assign(this, fields);
  }

  /** [{ type, name, to }], where the name of an element or hidden edge is a number. */
  get edges() {
    return this.#snapshot.edgesOf(this.#ordinal);
  }

  /** { script_id, line, column }, counted from 0. */
  get location() {
    return this.#snapshot.locations.get(this.#ordinal);
  }

  /** The target of the edge with this name, and this type if one is given. */
  follow(name, type) {
    const { edges } = this;
    const edge = edges.find((each) => each.name === name && (!type || each.type === type));
    if (edge) return edge.to;
    const known = edges.slice(0, 20).map((each) => `${each.type} ${each.name}`);
    return assert.fail(`${this.name} has no ${type ?? 'such'} edge ${name}, only: ${known.join(', ')}`);
  }
}

export class Snapshot {
  #nodes;
  #edges;
  #firstEdge;
  #made = new Map();

  static fromTexts(texts) {
    return new Snapshot(Buffer.concat(texts.map((text) => Buffer.from(text))));
  }

  static fromFile(path) {
    return new Snapshot(readFileSync(path));
  }

  constructor(bytes) {
    const nodes = findList(bytes, 'nodes', 0);
    const edges = findList(bytes, 'edges', nodes.end);
    const rest = [bytes.subarray(0, nodes.start), bytes.subarray(nodes.end, edges.start), bytes.subarray(edges.end)];
    const json = JSON.parse(Buffer.concat(rest));
    assert.deepEqual(Object.keys(json), KEYS, 'DevTools reads the sections in this order');

    this.byteLength = bytes.length;
    this.header = json.snapshot;
    this.strings = json.strings;
    const { meta, node_count, edge_count } = this.header;
    this.#nodes = new Table(bytes, nodes, meta.node_fields, node_count);
    this.#edges = new Table(bytes, edges, meta.edge_fields, edge_count);
    /** The timeline's marks: [{ timestamp_us, last_assigned_id }]. */
    this.samples = records(json.samples, meta.sample_fields);
    this.locations = new Map(
      records(json.locations, meta.location_fields).map((place) => [this.#ordinalAt(place.object_index), place]),
    );
    /** Trace node id -> its fields, its function's `info`, and its `stack` of names, innermost first. */
    this.traces = this.#readTraces(json);
    this.#checkNodes();
    this.#checkEdges();
  }

  get root() {
    return this.node(0);
  }

  get nodes() {
    return Array.from({ length: this.header.node_count }, (_, ordinal) => this.node(ordinal));
  }

  /** A node has type, name, id, size and, if it was made while allocations were tracked, trace. */
  node(ordinal) {
    if (!this.#made.has(ordinal)) {
      const field = (name) => this.#nodes.get(ordinal, name);
      const node = new HeapNode(this, ordinal, {
        type: this.header.meta.node_types[0][field('type')],
        name: this.strings[field('name')],
        id: field('id'),
        size: field('self_size'),
        trace: this.traces.get(field('trace_node_id')),
      });
      this.#made.set(ordinal, node);
    }
    return this.#made.get(ordinal);
  }

  edgesOf(ordinal) {
    const edges = [];
    for (let row = this.#firstEdge[ordinal]; row < this.#firstEdge[ordinal + 1]; row++) {
      const type = this.header.meta.edge_types[0][this.#edges.get(row, 'type')];
      const label = this.#edges.get(row, 'name_or_index');
      const to = this.node(this.#ordinalAt(this.#edges.get(row, 'to_node')));
      edges.push({ type, name: NUMBERED_EDGES.includes(type) ? label : this.strings[label], to });
    }
    return edges;
  }

  instances(name, type = 'object') {
    return Array.from(this.#ordinalsOf(name, type), (ordinal) => this.node(ordinal));
  }

  count(name, type = 'object') {
    return this.#ordinalsOf(name, type).length;
  }

  /** The one node of this name and type. */
  only(name, type = 'object') {
    const found = this.instances(name, type);
    assert.equal(found.length, 1, `nodes named ${name}`);
    return found[0];
  }

  /** The nodes that `from` keeps alive, itself included. */
  reachable(from = this.root) {
    const found = new Set([from]);
    for (const node of found) {
      for (const { type, to } of node.edges) if (type !== 'weak') found.add(to);
    }
    return found;
  }

  #ordinalsOf(name, type) {
    const typeIndex = this.header.meta.node_types[0].indexOf(type);
    const ordinals = [];
    for (let row = 0; row < this.header.node_count; row++) {
      const matches = this.#nodes.get(row, 'type') === typeIndex && this.strings[this.#nodes.get(row, 'name')] === name;
      if (matches) ordinals.push(row);
    }
    return ordinals;
  }

  #ordinalAt(offset) {
    const ordinal = offset / this.#nodes.width;
    if (!Number.isInteger(ordinal) || ordinal >= this.header.node_count) assert.fail(`no node at offset ${offset}`);
    return ordinal;
  }

  #string(index) {
    return this.strings[index] ?? assert.fail(`no string ${index}`);
  }

  #readTraces({ trace_function_infos, trace_tree }) {
    const { meta, trace_function_count } = this.header;
    const infos = records(trace_function_infos, meta.trace_function_info_fields).map((info) => ({
      ...info,
      name: this.#string(info.name),
      script_name: this.#string(info.script_name),
    }));
    assert.equal(infos.length, trace_function_count, 'trace_function_count');
    const traces = new Map();
    const pending = [{ children: trace_tree, stack: [] }];
    for (const caller of pending) {
      for (const trace of records(caller.children, meta.trace_node_fields)) {
        trace.info = infos[trace.function_info_index] ?? assert.fail(`no function ${trace.function_info_index}`);
        trace.stack = [trace.info.name, ...caller.stack];
        assert.ok(!traces.has(trace.id), `two trace nodes have id ${trace.id}`);
        traces.set(trace.id, trace);
        pending.push(trace);
      }
    }
    return traces;
  }

  #checkNodes() {
    const { meta, node_count, edge_count } = this.header;
    const ids = new Uint32Array(node_count);
    this.#firstEdge = new Uint32Array(node_count + 1);
    for (let row = 0; row < node_count; row++) {
      if (this.#nodes.get(row, 'type') >= meta.node_types[0].length) assert.fail(`node ${row} has no known type`);
      this.#string(this.#nodes.get(row, 'name'));
      const trace = this.#nodes.get(row, 'trace_node_id');
      if (trace && !this.traces.has(trace)) assert.fail(`node ${row} names the missing trace node ${trace}`);
      ids[row] = this.#nodes.get(row, 'id');
      this.#firstEdge[row + 1] = this.#firstEdge[row] + this.#nodes.get(row, 'edge_count');
    }
    assert.equal(this.#firstEdge[node_count], edge_count, 'the sum of the edge counts');
    assert.equal(
      ids.sort().find((id, at) => id === ids[at + 1]),
      undefined,
      'two nodes have this id',
    );
  }

  #checkEdges() {
    const { meta, edge_count } = this.header;
    for (let row = 0; row < edge_count; row++) {
      const type = meta.edge_types[0][this.#edges.get(row, 'type')] ?? assert.fail(`edge ${row} has no known type`);
      if (!NUMBERED_EDGES.includes(type)) this.#string(this.#edges.get(row, 'name_or_index'));
      this.#ordinalAt(this.#edges.get(row, 'to_node'));
    }
  }
}
