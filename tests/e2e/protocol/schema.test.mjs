// /json/protocol, held against the published protocol and against what the VM answers.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import test from 'node:test';
import { attach } from '../support/target.mjs';

const published = createRequire(import.meta.url)('devtools-protocol/json/js_protocol.json').domains;

/** What Porthole adds to the protocol. */
const EXTENSIONS = ['HeapProfiler.takeHeapSnapshot(redact)', 'HeapProfiler.stopTrackingHeapObjects(redact)'];

/** V8 sends this when a page navigates, and here nothing does. */
const NEVER_SENT = ['HeapProfiler.resetProfiles'];

/** Names each command, event and parameter, as 'Domain.name' and 'Domain.name(parameter)'. */
function namesIn(domains) {
  return domains.flatMap(({ domain, commands = [], events = [] }) =>
    [...commands, ...events].flatMap(({ name, parameters = [] }) => [
      `${domain}.${name}`,
      ...parameters.map((parameter) => `${domain}.${name}(${parameter.name})`),
    ]),
  );
}

const commandsIn = (domains) =>
  domains.flatMap(({ domain, commands }) => commands.map(({ name }) => `${domain}.${name}`));
const without = (names, others) => names.filter((name) => !others.includes(name));

test('/json/protocol', async (t) => {
  const client = await attach(t);
  const listed = JSON.parse((await client.target.get('/json/protocol')).body).domains;

  await t.test('has all of HeapProfiler and Profiler', () => {
    const profilers = published.filter(({ domain }) => domain.endsWith('Profiler'));
    assert.deepEqual(without(namesIn(profilers), namesIn(listed)), NEVER_SENT);
  });

  await t.test('adds only what is documented', () => {
    assert.deepEqual(without(namesIn(listed), namesIn(published)).sort(), EXTENSIONS.sort());
  });

  await t.test('lists exactly the methods that are implemented', async () => {
    const implemented = [];
    for (const method of commandsIn(published)) {
      const { error } = await client.request(method);
      if (error?.code !== -32601) implemented.push(method);
    }
    assert.deepEqual(implemented.sort(), commandsIn(listed).sort());
  });
});
