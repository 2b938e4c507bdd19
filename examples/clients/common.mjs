// What the client scripts share: their command line, the connection, and saving a snapshot stream.
import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { finished } from 'node:stream/promises';
import { parseArgs } from 'node:util';
import CDP from 'chrome-remote-interface';

/** @typedef {{ file: string, seconds: number }} Request */

/** @param {string} defaultFile */
function readCommandLine(defaultFile) {
  const { values } = parseArgs({
    options: {
      host: { type: 'string', default: '127.0.0.1' },
      port: { type: 'string', default: '9229' },
      seconds: { type: 'string', default: '5' },
      output: { type: 'string', short: 'o', default: defaultFile },
      help: { type: 'boolean' },
    },
  });
  const [port, seconds] = [Number(values.port), Number(values.seconds)];
  if (!Number.isInteger(port)) throw new Error(`--port needs a number, not '${values.port}'`);
  if (!(seconds > 0)) throw new Error(`--seconds needs a number above 0, not '${values.seconds}'`);
  return { help: values.help, host: values.host, port, seconds, file: String(values.output) };
}

/**
 * Connects to the VM that the command line names, and runs `record` on it.
 * @param {string} defaultFile
 * @param {(client: CDP.Client, request: Request) => Promise<void>} record
 */
export async function main(defaultFile, record) {
  const name = basename(process.argv[1]);
  try {
    const { help, host, port, ...request } = readCommandLine(defaultFile);
    if (help) {
      console.log(`usage: node ${name} [--host 127.0.0.1] [--port 9229] [--seconds 5] [-o ${defaultFile}]`);
      return;
    }
    const client = await CDP({ host, port }).catch((error) => {
      throw new Error(`cannot attach to ${host}:${port} (${error.message}). Is the VM running with --inspect?`);
    });
    await record(client, request).finally(() => client.close());
    console.log(`Saved ${request.file}`);
  } catch (error) {
    console.error(`${name}: ${/** @type {Error} */ (error).message}`);
    process.exitCode = 1;
  }
}

/**
 * Writes the chunks that arrive before the reply to `request`. A snapshot can be larger than the
 * longest JavaScript string, so they are never joined. It holds the program's data, so the file
 * is private.
 * @param {CDP.Client} client
 * @param {string} file
 * @param {() => Promise<unknown>} request
 */
export async function saveChunks(client, file, request) {
  const partial = `${file}.partial`;
  const stream = createWriteStream(partial, { mode: 0o600 });
  client.on('HeapProfiler.addHeapSnapshotChunk', ({ chunk }) => stream.write(chunk));
  try {
    await Promise.all([request().then(() => stream.end()), finished(stream)]);
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}
