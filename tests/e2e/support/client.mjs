// The CDP client of every test and benchmark.
import { once } from 'node:events';
import WebSocket from 'ws';
import { Snapshot } from './snapshot.mjs';
import { PATIENCE_MS, until } from './wait.mjs';

export const TAKE_SNAPSHOT = 'HeapProfiler.takeHeapSnapshot';
export const STOP_TRACKING = 'HeapProfiler.stopTrackingHeapObjects';
export const DEVTOOLS_PARAMETERS = { reportProgress: true, captureNumericValue: true, exposeInternals: true };

const CHUNK_PREFIX = Buffer.from('{"method":"HeapProfiler.addHeapSnapshotChunk"');

/** The text of each chunk event. Chunks are kept unparsed, so that a benchmark times the sender. */
export const chunkTexts = (chunks) => chunks.map((chunk) => JSON.parse(chunk).params.chunk);

export class ProtocolError extends Error {
  constructor(method, { code, message, data }) {
    super(`${method}: ${message}${data ? ` (${data})` : ''}`);
    this.code = code;
  }
}

export class Client {
  /** Every event so far but snapshot chunks, as { method, params, chunksBefore }. */
  events = [];
  /** Replies that answer no open request. */
  strays = [];
  /** The chunk events of the snapshot that is arriving. */
  chunks = [];
  /** A benchmark replaces this, so as not to keep what it only counts. */
  onChunk = (bytes) => this.chunks.push(bytes);

  #nextId = 1;
  #open = new Map();

  /** `options` are those of the ws package, such as { headers } or { origin }. */
  static async connect(url, options) {
    const socket = new WebSocket(url, { perMessageDeflate: false, maxPayload: 0, ...options });
    const client = new Client(socket);
    await once(socket, 'open');
    return client;
  }

  constructor(socket) {
    this.socket = socket;
    socket.on('message', (bytes) => this.#receive(bytes));
    socket.on('error', (error) => (this.socketError = error));
    /** Resolves to { code, reason } when the connection has ended. */
    this.closed = new Promise((resolve) => {
      socket.on('close', (code, reason) => {
        for (const id of this.#open.keys()) this.#settle(this.#lost(id));
        resolve({ code, reason: String(reason) });
      });
    });
  }

  /**
   * Resolves to the whole reply, and never rejects: silence or a lost connection gives an error
   * without a code. The reply to a request for a snapshot also has its `chunks`.
   */
  request(method, params) {
    const id = this.#nextId++;
    if (this.socket.readyState !== WebSocket.OPEN) return Promise.resolve(this.#lost(id));
    this.socket.send(JSON.stringify({ id, method, params }));
    const timer = setTimeout(
      () => this.#settle({ id, error: { message: 'gave up waiting for the reply' } }),
      PATIENCE_MS,
    );
    return new Promise((resolve) => this.#open.set(id, { method, resolve, timer }));
  }

  /** Resolves to the result, or rejects with a ProtocolError. */
  async call(method, params) {
    return (await this.#succeed(method, params)).result;
  }

  /** Evaluates an expression to a remote object. */
  async remote(expression, options) {
    const { result, exceptionDetails } = await this.call('Runtime.evaluate', { expression, ...options });
    if (exceptionDetails) throw new Error(`${expression} threw ${result.description ?? exceptionDetails.text}`);
    return result;
  }

  /** Evaluates an expression to a JSON value. */
  async evaluate(expression, options) {
    return (await this.remote(expression, { returnByValue: true, ...options })).value;
  }

  async takeSnapshot(params) {
    return Snapshot.fromTexts(chunkTexts((await this.#succeed(TAKE_SNAPSHOT, params)).chunks));
  }

  startTracking(params = { trackAllocations: true }) {
    return this.call('HeapProfiler.startTrackingHeapObjects', params);
  }

  async stopTracking(params) {
    return Snapshot.fromTexts(chunkTexts((await this.#succeed(STOP_TRACKING, params)).chunks));
  }

  async startProfiler(interval = 1000) {
    await this.call('Profiler.enable');
    await this.call('Profiler.setSamplingInterval', { interval });
    await this.call('Profiler.start');
  }

  /** The parameters of each event of this name so far. */
  seen(method) {
    return this.events.filter((event) => event.method === method).map((event) => event.params);
  }

  /** The parameters of the first such event, past or future. */
  event(method, matches = () => true) {
    return this.until(method, () => this.seen(method).find(matches));
  }

  /** Waits for a condition, and fails at once if the connection ends first. */
  until(what, condition, options) {
    return until(
      what,
      async () => {
        const wasClosed = this.socket.readyState === WebSocket.CLOSED;
        const value = await condition();
        if (!value && wasClosed) throw new Error(`the connection closed before ${what}`);
        return value;
      },
      options,
    );
  }

  /** Drops the connection without a closing handshake. */
  vanish() {
    this.socket.terminate();
  }

  async close() {
    this.socket.close();
    await this.closed;
  }

  async #succeed(method, params) {
    const reply = await this.request(method, params);
    if (reply.error) throw new ProtocolError(method, reply.error);
    return reply;
  }

  #lost(id) {
    return { id, error: { message: 'the connection closed', data: this.socketError?.message } };
  }

  #receive(bytes) {
    if (CHUNK_PREFIX.equals(bytes.subarray(0, CHUNK_PREFIX.length))) {
      this.onChunk(bytes);
      return;
    }
    const message = JSON.parse(bytes);
    if (message.method) this.events.push({ ...message, chunksBefore: this.chunks.length });
    else if (this.#open.has(message.id)) this.#settle(message);
    else this.strays.push(message);
  }

  #settle(reply) {
    const { method, resolve, timer } = this.#open.get(reply.id);
    clearTimeout(timer);
    this.#open.delete(reply.id);
    const carriesSnapshot = method === TAKE_SNAPSHOT || method === STOP_TRACKING;
    // A refusal can overtake the chunks of an earlier request, and must not take them.
    if (carriesSnapshot) reply.chunks = reply.error ? [] : this.chunks.splice(0);
    resolve(reply);
  }
}
