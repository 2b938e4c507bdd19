// A closure shares its scope with one that uses the previous value, so all the values form a chain.
let current = null;

function round() {
  const previous = current;
  const hadPrevious = () => previous !== null;
  hadPrevious();
  current = { rows: [1, 2, 3, 4], describe() {} }; // leaks
}
