// Where the programs under test are, and how they were built.
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = resolve(dirname(fileURLToPath(import.meta.url)), '../../..');

/** PORTHOLE_BUILD selects another build folder, such as build-asan. */
export const build = resolve(root, process.env.PORTHOLE_BUILD ?? 'build');

/** PORTHOLE_VM runs the same tests on another VM with Node's flags, to see how it differs. */
export const demovm = process.env.PORTHOLE_VM ?? resolve(build, 'bin/demovm');

export const porthole = resolve(build, 'bin/porthole');

export const example = (name) => resolve(root, 'examples', name);

/** A sanitizer's build is many times slower, and manages memory in its own way. */
export const sanitized = Boolean(process.env.PORTHOLE_SANITIZE);
