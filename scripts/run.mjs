import { spawnSync } from 'node:child_process';

/** Runs a program in view, and says whether it succeeded. Its output goes to stderr, leaving stdout to the product. */
export function attempt(program, args, env = {}) {
  return spawnSync(program, args, { stdio: ['inherit', 2, 2], env: { ...process.env, ...env } }).status === 0;
}

export function run(program, args, env) {
  if (attempt(program, args, env)) return;
  console.error(`Failed: ${program} ${args.join(' ')}`);
  process.exit(1);
}
