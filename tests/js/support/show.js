// show(() => expression, ...) prints each expression above its value, or the kind of error it throws.
module.exports = function show(...cases) {
  for (const run of cases) {
    console.log(String(run).replace(/^\(\) =>\s*/, '').replace(/\s*\n\s*/g, ' '));
    console.group();
    try {
      console.log('%O', run());
    } catch (error) {
      console.log('throws', error.name);
    }
    console.groupEnd();
  }
};
