import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { writeFiles } from '../scratch.js';

/** Runs a program in a `place`, which is a folder `cwd` and the whole environment `env`. */
export const runIn = (place, [program, ...args], options) =>
  execa(program, args, { ...place, extendEnv: false, all: true, stdin: 'ignore', timeout: 120_000, ...options });

export const runLineIn = (place, line) => runIn(place, ['sh', '-c', line]);

async function applyStep(place, step) {
  if (step.kind === 'run') return runLineIn(place, step.line);
  const file = join(place.cwd, step.path);
  switch (step.kind) {
    case 'write':
      return writeFiles(place.cwd, { [step.path]: step.text });
    case 'append':
      return appendFileSync(file, `\n${step.text}`);
    case 'remove':
      return rmSync(file, { recursive: true });
    case 'move':
      mkdirSync(dirname(join(place.cwd, step.to)), { recursive: true });
      return renameSync(file, join(place.cwd, step.to));
    case 'edit': {
      const before = readFileSync(file, 'utf8');
      const after =
        typeof step.from === 'string' ? before.replaceAll(step.from, step.to) : before.replace(step.from, step.to);
      assert.notEqual(after, before, `${step.path} does not hold ${step.from}`);
      return writeFiles(place.cwd, { [step.path]: after });
    }
    default:
      throw new Error(`There is no step "${step.kind}".`);
  }
}

export async function applySteps(place, steps) {
  for (const step of steps) await applyStep(place, step);
}
