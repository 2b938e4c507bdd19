// Only the inspector's console remembers what is logged.
function round() {
  console.log({ status: 200 });
}
