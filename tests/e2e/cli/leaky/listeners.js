// Each request subscribes to a long-lived emitter and never unsubscribes.
class Emitter {
  listeners = {};
  on(event, listener) {
    (this.listeners[event] ??= []).push(listener);
  }
}
const config = new Emitter();

function round() {
  const request = { path: '/users', headers: ['accept', 'host'] };
  config.on('change', () => request.headers.pop()); // leaks
}
