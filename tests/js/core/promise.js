// Promises: their outcomes, and the exact order of their jobs.
const report = (label, promise) =>
  promise.then(
    (value) => console.log(label, 'gave', JSON.stringify(value)),
    (reason) => console.log(label, 'failed with', reason.name ?? reason, reason.errors ?? ''),
  );
const fail = (reason) => { throw reason; };

let clock = Promise.resolve();
for (let tick = 1; tick <= 6; tick++) clock = clock.then(() => console.log('tick', tick));

report('value', Promise.resolve(1));
report('promise', new Promise((resolve) => resolve(Promise.resolve(2))));
report('thenable', Promise.resolve({ then: (resolve) => (resolve(3), fail('ignored')) }));
report('bad thenable', Promise.resolve({ get then() { throw 'getter'; } }));
report('first call', new Promise((resolve, reject) => (resolve(4), reject(5), resolve(6))));
report('executor', new Promise(() => fail('thrown')));
const cycle = Promise.resolve().then(() => cycle);
report('cycle', cycle);
report('passed through', Promise.reject('reason').then(() => 0, null));
report('finally', Promise.resolve(7).finally(() => 8));
report('finally throws', Promise.resolve(7).finally(() => fail('override')));

report('all', Promise.all([1, Promise.resolve(2).then((x) => x), 3]));
report('all of none', Promise.all([]));
report('all of a number', Promise.all(1));
report('allSettled', Promise.allSettled([1, Promise.reject(2)]));
report('any', Promise.any([Promise.reject(1), 2]));
report('any of failures', Promise.any([Promise.reject(1), Promise.reject(2)]));
report('any of none', Promise.any([]));
report('race', Promise.race([new Promise(() => {}), 9]));

class Task extends Promise {}
const task = Task.resolve(10).then((x) => x + 1);
console.log(task instanceof Task, Task.resolve(task) === task, Promise.resolve(task) === task);
report('subclass', task);
report('await', (async () => (await task) + (await 1))());
