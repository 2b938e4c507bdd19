// Each call waits for a shutdown that never comes.
const shutdown = new Promise(() => {});
let open = 0;

function round() {
  open++;
  shutdown.then(() => open--); // leaks
}
