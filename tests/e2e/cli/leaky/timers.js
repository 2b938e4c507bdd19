// Each connection starts a heartbeat that nobody stops.
function heartbeat() {}

function round() {
  setInterval(heartbeat, 3_600_000); // leaks
}
