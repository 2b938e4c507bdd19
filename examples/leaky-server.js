// A shop's back end under simulated traffic. It has one memory leak and one hot spot, and
// docs/guide.md finds both.
'use strict';

const CATALOGUE = ['red', 'green', 'blue', 'black', 'silver'].flatMap((colour) =>
  ['kettle', 'toaster', 'blender', 'lantern', 'backpack', 'umbrella'].map((kind) => `${colour} ${kind}`),
);
const QUERIES = ['sliver ketle', 'blu lanturn', 'gren back pack', 'red umbrela', 'blak tooster'];

/** Tells its listeners when a price changes. */
class PriceFeed {
  /** @type {Array<(product: string, price: number) => void>} */
  listeners = [];

  /** @param {(product: string, price: number) => void} listener */
  subscribe(listener) {
    this.listeners.push(listener);
  }

  /** @param {(product: string, price: number) => void} listener */
  unsubscribe(listener) {
    const index = this.listeners.indexOf(listener);
    if (index >= 0) this.listeners.splice(index, 1);
  }

  /** @type {(product: string, price: number) => void} */
  publish(product, price) {
    for (const listener of this.listeners) listener(product, price);
  }
}

const priceFeed = new PriceFeed();

/** One visitor's stay, with the prices that they see kept up to date. */
class Session {
  /** @param {string} visitor */
  constructor(visitor) {
    this.visitor = visitor;
    this.prices = new Map(CATALOGUE.map((product) => [product, 20]));
    this.closed = false;
    priceFeed.subscribe(this.onPrice.bind(this));
  }

  /** @type {(product: string, price: number) => void} */
  onPrice(product, price) {
    if (!this.closed) this.prices.set(product, price);
  }

  close() {
    this.closed = true;
    priceFeed.unsubscribe(this.onPrice.bind(this));
  }
}

/** @type {(a: string, b: string) => number} */
function editDistance(a, b) {
  const row = [];
  for (let j = 0; j <= b.length; j++) row.push(j);
  for (let i = 0; i < a.length; i++) {
    let diagonal = row[0]++;
    for (let j = 0; j < b.length; j++) {
      const best = Math.min(row[j] + 1, row[j + 1] + 1, diagonal + (a[i] === b[j] ? 0 : 1));
      diagonal = row[j + 1];
      row[j + 1] = best;
    }
  }
  return row[b.length];
}

/** @param {string} query */
function search(query) {
  return [...CATALOGUE].sort((a, b) => editDistance(query, a) - editDistance(query, b))[0];
}

let served = 0;

function handleRequest() {
  const session = new Session(`visitor-${served}`);
  const product = search(QUERIES[served++ % QUERIES.length]);
  const page = `${product}: ${session.prices.get(product)}`;
  session.close();
  return page;
}

function report() {
  priceFeed.publish(CATALOGUE[served % CATALOGUE.length], 10 + (served % 20));
  globalThis.gc?.(); // Leaves only what is really alive.
  console.log(`${served} requests served, heap ${(process.memoryUsage().heapUsed / 1e6).toFixed(1)} MB`);
}

setInterval(handleRequest, 20);
setInterval(report, 5000);
console.log('The shop is open. Ctrl-C closes it.');
