// With SERVER_USER=65534, tests that run as root start the server as that user. It must be able to read this checkout.
import { execFileSync } from 'node:child_process';
import { execa } from 'execa';

const id = process.env.SERVER_USER;

/** Call it once the test has made its folders, and before it starts the server. */
export function handToOrdinaryUser(program, scratch) {
  if (!id) return;
  execFileSync('chown', ['-R', '--no-dereference', `${id}:${id}`, scratch.root]);
  program.run = (args) =>
    execa(process.execPath, [program.path, ...args], {
      cwd: program.cwd,
      env: { TASKPROOF_HOME: program.dataDir, ...program.env },
      extendEnv: false,
      reject: false,
      uid: Number(id),
      gid: Number(id),
    });
}
