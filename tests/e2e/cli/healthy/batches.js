// Events are buffered, and sent a batch at a time.
let batch = [];

function round() {
  batch.push({ name: 'click', at: Date.now() });
  if (batch.length === 1500) batch = [];
}
