// The local zone is New York's.
const show = require('../support/show');

const iso = (...args) => new Date(...args).toJSON();
const parsed = (...texts) => texts.map((text) => iso(text));
const noon = () => new Date(2021, 6, 4, 12, 5, 9, 7);

show(
  () => [iso(0), iso(8.64e15), iso(-8.64e15), iso(8.64e15 + 1), iso(-1.9)],
  () => [iso(99, 12, 0), iso(2020, -11, 29, 24), iso(2020, NaN), Date.UTC(2017), Date.UTC()],
  // An hour that the clocks skip, and one that they repeat.
  () => [iso(2021, 2, 14, 2, 30), iso(2021, 10, 7, 1, 30)],
  () => [noon().getHours(), noon().getUTCHours(), noon().getDay(), noon().getYear(), noon().getTimezoneOffset()],
  () => [String(noon()).replace(/ \(.*/, ''), noon().toUTCString(), noon().toLocaleString()],
  () => [new Date(NaN).toString(), new Date(Date.UTC(-1, 0)).toUTCString()],
  () => new Date(NaN).toISOString(),
  () => [noon().setMonth(1, 31), noon().setUTCHours(1, 2, 3, 4, 5), noon().setDate(), noon().setYear(5)].map((t) => iso(t)),
  () => [new Date(NaN).setHours(1), iso(new Date(NaN).setUTCFullYear(2000))],
  () => parsed('2021', '2021-07', '2021-07-04T12:00', '2021-07-04T12:00:00.12345+05:30', '+010000-01-01T24:00Z'),
  () => parsed('2021-13-01', '2021-07-04T25:00', '2021-07-04T', '-000000-01-01T00:00Z', 'soon', ''),
  () => parsed('July 4, 2021', '4 Jul 2021 1:02 PM EST', '7/4/21', '2021/07/04 12:00:00 +0200', '2021-07-04 12:00'),
  () => parsed(noon().toString(), noon().toUTCString(), noon().toLocaleString()),
  () => [typeof (noon() + 1), noon() - noon(), typeof Date(), iso(noon())],
  () => noon()[Symbol.toPrimitive]('other'),
  () => Date.prototype.getTime(),
);
