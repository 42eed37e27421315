import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isRebuilt } from '../checkouts/ignored-files';
import { fields, git } from '../git/git';
import { runToEnd } from '../process/run-to-end';

const IGNORED_MARK = '!! ';
const PATHS_PER_CALL = 200;
const DU_OUTPUT_BYTES = 10_000_000;

/** The bytes that these folders take on disk. One that is missing takes none. */
async function measureDiskUse(folders: string[]) {
  const remaining = folders.filter((folder) => existsSync(folder));
  let kilobytes = 0;
  while (remaining.length > 0) {
    const args = ['-s', '-k', '-c', '--', ...remaining.splice(0, PATHS_PER_CALL)];
    // du fails if a file goes while it counts, and still prints its total, on the last line.
    const { stdout, stderr } = await runToEnd({ program: 'du', args, env: process.env, maxBytes: DU_OUTPUT_BYTES });
    const total = /(\d+)\t[^\n]*\n$/.exec(stdout.toString());
    if (!total) throw new Error(`du could not measure a folder. ${stderr.toString().slice(-1000)}`);
    kilobytes += Number(total[1]);
  }
  return kilobytes * 1024;
}

/** Only folders that an ignore rule names whole, and that are no repository. git lists none with a tracked file in it. */
async function listRebuiltFolders(checkout: string) {
  const options = ['--no-renames', '--ignore-submodules=all', '--untracked-files=normal', '--ignored=matching'];
  return fields(await git(checkout, '--no-optional-locks', 'status', '--porcelain', '-z', ...options))
    .filter((line) => line.startsWith(IGNORED_MARK))
    .map((line) => line.slice(IGNORED_MARK.length))
    .filter((entry) => isRebuilt(entry) && !existsSync(join(checkout, entry, '.git')))
    .map((entry) => entry.slice(0, -1));
}

export const capacityOperations = { listRebuiltFolders, measureDiskUse };
