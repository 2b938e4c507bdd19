const show = require('../support/show');

const decode = (bytes, options) => new TextDecoder('UTF-8', options).decode(Uint8Array.from(bytes));

show(
  () => ['', 'a', 'ab', 'abc', '\0\xff\xfe\xfd'].map((text) => btoa(text)),
  () => ['YQ==', 'YWI', ' YW\nJj ', 'AP/+/Q=='].map((text) => escape(atob(text))),
  () => btoa('€'),
  () => atob('Y'),
  () => atob('Y=Q='),
  () => new TextEncoder().encode('a€\ud800').join(),
  () => [decode([0xef, 0xbb, 0xbf, 0x61]), decode([0xef, 0xbb, 0xbf], { ignoreBOM: true }).length, decode([0xe2, 0x82, 0x61])],
  () => decode([0xff], { fatal: true }),
  () => new TextDecoder().decode(new TextEncoder().encode('a😀').subarray(1)),
  () => new TextDecoder().decode('text'),
);
