// The retained sizes that DevTools works out from a snapshot, against sums worked out by hand.
import assert from 'node:assert/strict';
import test from 'node:test';
import { DevTools, openBrowser } from '../support/devtools.mjs';
import { sum } from '../support/profiles.mjs';
import { attach } from '../support/target.mjs';

//   Ticket ..(WeakMap entry)..> Note --> 100 bytes      Ledger --> WeakMap
//   Button --> closure --> context --> 200 bytes
//   Reader --> view --> 400 bytes <-- view <-- Writer
const SOURCE = `
  class Ticket {}
  class Note { bytes = new ArrayBuffer(100); }
  class Ledger { notes = new WeakMap(); }
  class Button { constructor(onClick) { this.onClick = onClick; } }
  class Reader { constructor(buffer) { this.view = new Uint8Array(buffer); } }
  class Writer { constructor(buffer) { this.view = new DataView(buffer); } }
  class Conduit { constructor(buffer) { this.reader = new Reader(buffer); this.writer = new Writer(buffer); } }
  function remember(bytes) { return () => bytes; }
  function build() {
    const ticket = new Ticket(), ledger = new Ledger();
    ledger.notes.set(ticket, new Note());
    return [ticket, ledger, new Button(remember(new ArrayBuffer(200))), new Conduit(new ArrayBuffer(400))];
  }
  // With two of each, no object is the only holder of its shape or its code.
  var copies = [build(), build()];`;

/** Only the sizes of the objects themselves come from the snapshot. Who owns what is stated here. */
function expectedSizes(heap) {
  const sizeOf = (...nodes) => sum(nodes.map((node) => node.size));
  const [ticket, note, ledger, button, reader, writer, conduit] = [
    'Ticket',
    'Note',
    'Ledger',
    'Button',
    'Reader',
    'Writer',
    'Conduit',
  ].map((name) => heap.instances(name)[0]);
  const [notes, onClick, buffer] = [ledger.follow('notes'), button.follow('onClick'), note.follow('bytes')];
  const ends = { Reader: sizeOf(reader, reader.follow('view')), Writer: sizeOf(writer, writer.follow('view')) };
  return {
    Ticket: sizeOf(ticket, note, buffer) + 100,
    Ledger: sizeOf(ledger, notes, notes.follow('table')),
    Button: sizeOf(button, onClick, onClick.follow('context'), buffer) + 200,
    ...ends,
    Conduit: sizeOf(conduit, buffer) + ends.Reader + ends.Writer + 400,
  };
}

test('a key retains its WeakMap value, a closure its context, and only a common owner a shared buffer', async (t) => {
  const client = await attach(t, SOURCE);
  const expected = expectedSizes(await client.takeSnapshot());
  const devtools = await DevTools.open(await openBrowser(t), client.target);
  await devtools.takeSnapshot();
  for (const [className, size] of Object.entries(expected)) {
    assert.equal(await devtools.retainedSize(await devtools.selectInstance(className)), `${size} B`, className);
  }
});
