// Each stage starts the next, so the order does not depend on how fast the machine is.
function jobs() {
  setTimeout(cancelling, 0);
  Promise.resolve().then(() => {
    console.log('promise');
    process.nextTick(console.log, 'tick from a promise');
  });
  queueMicrotask(() => console.log('microtask'));
  process.nextTick(console.log, 'tick', 'with arguments');
  console.log('script');
}

function cancelling() {
  const never = () => console.log('a cleared timer ran');
  clearTimeout(setTimeout(never));
  clearTimeout(Number(setTimeout(never)));
  clearImmediate(setImmediate(never));
  clearTimeout(undefined);
  setImmediate(console.log, 'immediate');
  setImmediate(ordering);
}

function ordering() {
  setTimeout(console.log, 1, 'first');
  setTimeout(() => Promise.resolve('its microtask').then(console.log), 1);
  setTimeout(console.log, 1, 'third');
  setTimeout(repeating, 2);
}

function repeating() {
  let runs = 0;
  setInterval(function () {
    console.log('interval', ++runs);
    if (runs < 3) return;
    clearInterval(this);
    refreshing();
  }, 1);
}

function refreshing() {
  let runs = 0;
  const timeout = setTimeout(() => {
    console.log('refreshed', runs);
    if (runs++ === 0) timeout.refresh();
  }, 1);
}

console.log(setTimeout(() => console.log('an unreferenced timer was waited for'), 1e6).unref().hasRef());
jobs();
