import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { git } from './scratch.js';

/**
 * Holds the next check of a checkout for real: a file that the check reads becomes a pipe, which gives the true content
 * only on release. Resolves, with the way to release it, once the server is waiting on that pipe.
 */
export async function holdNextCheck(checkout) {
  const file = join(git(checkout, 'rev-parse', '--absolute-git-dir'), 'gitdir');
  const content = readFileSync(file);
  execFileSync('mkfifo', [`${file}.pipe`]);
  renameSync(`${file}.pipe`, file);
  const pipe = await open(file, 'w');
  writeFileSync(`${file}.new`, content);
  renameSync(`${file}.new`, file);
  return () => pipe.write(content).finally(() => pipe.close());
}
