// The same function is registered again and again, so no new object stays.
const listeners = [];
function onResize() {}

function round() {
  listeners.push(onResize); // leaks
}
