// The two ends of carrying objects to a runner: packing runs in the real repository, and adding in the runner's mirror.
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { git, gitIn } from '../git/git';
import { findMissingObjects } from './objects';

/** As `git fetch` does, few objects are stored one by one, so that packs do not pile up. */
const MOST_LOOSE_OBJECTS = 100;
/** Those whose files are known to be there too. Each costs a walk of its tree. */
const COMPARED_TREES = 4;

/**
 * git writes a pack among the repository's objects and then renames it, which fails from one file system to another.
 * With these variables, `folder` takes the place of those objects.
 */
async function borrowObjects(repository: string, folder: string) {
  const objects = await git(repository, 'rev-parse', '--path-format=absolute', '--git-path', 'objects');
  await mkdir(join(folder, 'info'), { recursive: true });
  await writeFile(join(folder, 'info/alternates'), `${objects}\n`);
  return { GIT_OBJECT_DIRECTORY: folder };
}

/**
 * Packs what `wanted` need, and a mirror that holds `held`, newest last, lacks. Returns the pack, which lies in
 * `folder`, and the ids that it serves. Null if the repository has none of them.
 */
export async function packForMirror(repository: string, wanted: string[], held: string[], folder: string) {
  const trees = held.slice(-COMPARED_TREES).map((id) => `${id}^{tree}`);
  const [missing, env] = await Promise.all([
    findMissingObjects(repository, [...wanted, ...held, ...trees]).then((ids) => new Set(ids)),
    borrowObjects(repository, folder),
  ]);
  const ids = wanted.filter((id) => !missing.has(id));
  if (ids.length === 0) return null;
  const excluded = [...held, ...trees].filter((id) => !missing.has(id)).map((id) => `^${id}`);
  const input = `${[...ids, ...excluded].join('\n')}\n`;
  const pack = ['pack-objects', '--quiet', '--revs', '--delta-base-offset', '--missing=allow-promisor'];
  const name = await gitIn(repository, { input, env })('-c', 'pack.packSizeLimit=0', ...pack, join(folder, 'pack'));
  return { ids, pack: join(folder, `pack-${name}.pack`) };
}

/** Its own repositories borrow from it, so git must never drop an object there. */
export async function createMirror(mirror: string, objectFormat: string) {
  await mkdir(mirror, { recursive: true });
  if ((await readdir(join(mirror, '.git')).catch((): string[] => [])).includes('objects')) return;
  await gitIn(mirror)('init', '--quiet', '--template=', `--object-format=${objectFormat}`);
}

export async function addToMirror(mirror: string, pack: string, objectCount: number) {
  const add = objectCount > MOST_LOOSE_OBJECTS ? ['index-pack', '--stdin'] : ['unpack-objects', '-q'];
  // The mirror goes on record as holding them, so they must outlast a power cut.
  await gitIn(mirror, { inputFile: pack })('-c', 'core.fsync=objects', '-c', 'core.fsyncMethod=batch', ...add);
}
