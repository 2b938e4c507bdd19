// Each request is answered, and the round's result is an object that nobody keeps.
const pending = new Map();
let nextId = 0;

async function round() {
  const id = nextId++;
  const reply = new Promise((resolve) => pending.set(id, resolve));
  Promise.resolve().then(() => pending.get(id)({ id }));
  const result = await reply;
  pending.delete(id);
  return result;
}
