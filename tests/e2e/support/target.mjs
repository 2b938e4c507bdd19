// Starts a program in a folder of its own, connects to it, and makes sure that it is gone afterwards.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import http from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Client } from './client.mjs';
import { demovm } from './paths.mjs';
import { until } from './wait.mjs';

export const INSPECT = '--inspect=127.0.0.1:0';
export const INSPECT_WAIT = '--inspect-wait=127.0.0.1:0';

/** The end of a script that stays alive, and says when it has run. */
export const STAY = `\nsetInterval(function stay() {}, 1000);\nconsole.log('ready');\n`;

const BANNER = /Debugger listening on (ws\S+)\s/;
const SANITIZER_REPORT = /(ERROR|WARNING): \w+Sanitizer|: runtime error: /;
const CRASH_SIGNALS = ['SIGABRT', 'SIGBUS', 'SIGFPE', 'SIGILL', 'SIGPIPE', 'SIGSEGV', 'SIGTRAP'];

const running = new Set();
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

export class Target {
  stdout = '';
  stderr = '';
  /** { code, signal } once the program has ended. */
  status;

  #clients = [];

  /** Runs `command`, a program and its arguments, among `files`, which maps relative paths to contents. */
  constructor(command, { files = {}, env = {} } = {}) {
    this.folder = realpathSync(mkdtempSync(join(tmpdir(), 'porthole-')));
    for (const [name, contents] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), contents);
    }
    this.process = spawn(command[0], command.slice(1), { cwd: this.folder, env: { ...process.env, ...env } });
    running.add(this.process);
    this.process.on('error', (error) => (this.stderr += error.message));
    this.process.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.process.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.process.on('close', (code, signal) => (this.status = { code, signal }));
  }

  path(name) {
    return join(this.folder, name);
  }

  read(name) {
    return readFileSync(this.path(name), 'utf8');
  }

  /** The names in the program's folder, or in one below it, that end in `ending`. */
  list(ending = '', folder = '.') {
    return readdirSync(this.path(folder))
      .filter((name) => name.endsWith(ending))
      .sort();
  }

  /** Waits for a condition, and fails at once if the program ends first. */
  until(what, condition, options) {
    return until(
      what,
      async () => {
        const { status } = this;
        const value = await condition();
        if (!value && status)
          throw new Error(`ended (${status.signal ?? status.code}) before ${what}:\n${this.stderr}`);
        return value;
      },
      options,
    );
  }

  /** Waits until stdout matches, and returns the match. */
  prints(pattern) {
    return this.until(`${pattern} on stdout`, () => this.stdout.match(pattern));
  }

  /** Waits until stderr matches, and returns the match. */
  reports(pattern) {
    return this.until(`${pattern} on stderr`, () => this.stderr.match(pattern));
  }

  /** Waits for the program to end, and returns { code, signal }. */
  exited() {
    return until('the program to end', () => this.status);
  }

  async url() {
    return (await this.reports(BANNER))[1];
  }

  /** Chromium refuses this address if it has a parameter that Chromium does not know. */
  async devToolsUrl() {
    return (await this.url()).replace('ws://', 'devtools://devtools/bundled/js_app.html?v8only=true&ws=');
  }

  /** `options` are those of Client.connect, and `url`, where it is not the one in the banner. */
  async connect({ url, ...options } = {}) {
    const client = await Client.connect(url ?? (await this.url()), options);
    this.#clients.push(client);
    return Object.assign(client, { target: this });
  }

  /** Sends an HTTP GET to the inspector's port. */
  async get(path, headers) {
    const { hostname, port } = new URL(await this.url());
    const [response] = await once(http.get({ hostname, port, path, headers, agent: false }), 'response');
    return { status: response.statusCode, body: Buffer.concat(await response.toArray()).toString() };
  }

  /** A number from /proc/PID/status, such as Threads, or VmRSS in KiB. */
  procStatus(field) {
    const status = readFileSync(`/proc/${this.process.pid}/status`, 'utf8');
    return Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(status)[1]);
  }

  /** The program's open descriptors beyond the standard three: [{ fd, path }]. */
  descriptors() {
    const folder = `/proc/${this.process.pid}/fd`;
    return readdirSync(folder)
      .filter((fd) => fd > 2)
      .flatMap((fd) => {
        try {
          return [{ fd, path: readlinkSync(join(folder, fd)) }];
        } catch {
          return []; // Closed since it was listed.
        }
      });
  }

  /** Sets a soft limit of the running program, such as nofile. */
  limit(resource, value) {
    execFileSync('prlimit', [`--pid=${this.process.pid}`, `--${resource}=${value}:`]);
  }

  /** Ends the program and removes its folder. Throws if it had crashed or a sanitizer had spoken. */
  async stop() {
    this.process.kill('SIGKILL');
    this.#clients.forEach((client) => client.vanish());
    const { signal } = await this.exited();
    running.delete(this.process);
    rmSync(this.folder, { recursive: true, force: true });
    assert.ok(!CRASH_SIGNALS.includes(signal) && !SANITIZER_REPORT.test(this.stderr), `${signal}:\n${this.stderr}`);
  }
}

const targetsOf = new WeakMap();

/** Starts any program for the length of test `t`. */
export function start(t, command, options) {
  const target = new Target(command, options);
  // One hook stops them all: after a hook throws the rest are skipped, and the test would never end.
  if (!targetsOf.has(t)) {
    targetsOf.set(t, []);
    t.after(() => Promise.all(targetsOf.get(t).map((each) => each.stop())));
  }
  targetsOf.get(t).push(target);
  return target;
}

/** Starts the VM on `source`, saved as main.js, for the length of test `t`. */
export function launch(t, source, { flags = [], files, env } = {}) {
  return start(t, [demovm, ...flags, 'main.js'], { files: { 'main.js': source, ...files }, env });
}

/** Runs `source` under --inspect, and returns a client of the then idle VM, which is `client.target`. */
export async function attach(t, source = '', { flags = [], ...options } = {}) {
  const target = launch(t, source + STAY, { flags: [INSPECT, ...flags], ...options });
  await target.prints(/^ready$/m);
  return target.connect();
}
