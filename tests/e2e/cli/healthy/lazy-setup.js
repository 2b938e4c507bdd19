// Tables that are built on first use, some of them late.
const tables = {};
let count = 0;

function round() {
  const name = `table${Math.min(4, Math.floor(Math.log10(++count)))}`;
  tables[name] ??= Array.from({ length: 500 }, (_, index) => ({ index }));
}
