// One request in ten gets no reply, and stays in the table among those that are in flight.
const pending = new Map();
let nextId = 0;

function round() {
  const id = nextId++;
  pending.set(id, { id, sentAt: Date.now() }); // leaks
  const answered = id - 20;
  if (answered % 10 !== 0) pending.delete(answered);
}
