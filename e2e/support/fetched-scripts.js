import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

/** What the task page may fetch before a reply and the composer are on screen, gzipped. */
export const SCRIPT_BUDGET_KB = 250;

/** The built scripts among the paths that a page requested, and their gzipped size. */
export function scriptsAmong(paths) {
  const scripts = [...new Set(paths)]
    .filter((path) => path.endsWith('.js'))
    .map((path) => readFileSync(`dist/pages${path}`));
  return { scripts, kilobytes: scripts.reduce((sum, script) => sum + gzipSync(script).length, 0) / 1000 };
}
