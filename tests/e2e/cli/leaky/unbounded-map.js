// Sessions are filed under an id and never removed.
class Session {
  constructor(id) {
    this.id = id;
    this.socket = { pending: [] };
  }
}
const sessions = new Map();
let nextId = 0;

function round() {
  const id = `session-${nextId++}`;
  sessions.set(id, new Session(id)); // leaks
}
