const show = require('../support/show');

show(
  () => encodeURIComponent("a b/ü€😀-_.!~*'()"),
  () => encodeURI('/a b?c=d&e#f[]'),
  () => [decodeURI('%2F%41%23'), decodeURIComponent('%2f%C3%BC%F0%9F%98%80')],
  () => encodeURI('\ud800'),
  () => decodeURIComponent('%'),
  () => decodeURIComponent('%C0%80'),
  () => decodeURIComponent('%ED%A0%80'),
  () => decodeURIComponent('%E2%82'),
  () => [escape('a+ü€'), unescape('%u20AC%FC%u12%zz')],
);
