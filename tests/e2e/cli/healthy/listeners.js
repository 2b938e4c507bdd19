// Each request subscribes, and unsubscribes when the next one comes.
const listeners = new Set();
let unsubscribe = () => {};

function round() {
  unsubscribe();
  const request = { path: '/users' };
  const listener = () => request.path;
  listeners.add(listener);
  unsubscribe = () => listeners.delete(listener);
}
