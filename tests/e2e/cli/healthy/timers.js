// Each connection's heartbeat is stopped when it closes, twenty connections later.
const heartbeats = [];

function round() {
  heartbeats.push(setInterval(() => {}, 3_600_000));
  if (heartbeats.length > 20) clearInterval(heartbeats.shift());
}
