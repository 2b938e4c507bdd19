// Runs the VM to its end.
import { demovm } from '../support/paths.mjs';
import { start } from '../support/target.mjs';

/** Returns { code, stdout, stderr }, with paths made relative to the program's folder. */
export async function run(t, args, options) {
  const target = start(t, [demovm, ...args], options);
  target.process.stdin.end(options?.input);
  const { code } = await target.exited();
  const relative = (text) => text.replaceAll(`${target.folder}/`, '');
  return { code, stdout: relative(target.stdout), stderr: relative(target.stderr) };
}

/** Runs `source` as main.js, among `files`. */
export const runScript = (t, source, files) => run(t, ['main.js'], { files: { 'main.js': source, ...files } });
