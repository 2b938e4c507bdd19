// An undo history, linked both ways, that is never trimmed.
const history = { first: { previous: null, next: null }, last: null };
history.last = history.first;

function round() {
  const step = { previous: history.last, next: null }; // leaks
  history.last.next = step;
  history.last = step;
}
