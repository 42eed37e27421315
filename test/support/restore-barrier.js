import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { git } from './scratch.js';

/**
 * Pauses the server's next check of a checkout, by replacing a file that the check reads with a named pipe. Resolves
 * once the server is waiting on the pipe, with a function that writes the real content and lets it go on.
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
