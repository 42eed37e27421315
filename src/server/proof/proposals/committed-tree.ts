import { posix } from 'node:path';
import { megabytes } from '@/domain/limits';
import type { Host, Repositories } from '@/host/host';
import { type CommittedTree, folderOf } from './folder';

/** Lock files are read too. */
const LARGEST_MANIFEST_BYTES = 16 * 1024 * 1024;

/** git knows the empty tree without storing it. Its id depends on the repository's hash function. */
const EMPTY_TREE = {
  sha1: '4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  sha256: '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321',
};

/** Reads each file at most once. A link reads as empty. */
function readerOf(repositories: Repositories, repository: string, commit: string) {
  const contents = new Map<string, Promise<Uint8Array>>();
  async function read(path: string) {
    const files = await repositories.listCommitted(repository, commit, folderOf(path));
    const file = files?.find(({ name }) => name === posix.basename(path));
    if (!file || file.isLink) return new Uint8Array();
    if (file.size > LARGEST_MANIFEST_BYTES) throw new Error(`It is larger than ${megabytes(LARGEST_MANIFEST_BYTES)}.`);
    return repositories.readBlob(repository, file.blob);
  }
  return (path: string) => {
    const content = contents.get(path) ?? read(path);
    contents.set(path, content);
    return content;
  };
}

/** Every file of HEAD. A repository without commits has none. */
export async function readWholeTree({ repositories, trees }: Host, repository: string): Promise<CommittedTree> {
  const commit = await repositories.commitOf(repository, 'HEAD');
  const from = commit?.length === EMPTY_TREE.sha256.length ? EMPTY_TREE.sha256 : EMPTY_TREE.sha1;
  const files = commit ? await trees.changedEntries({ workspace: null, path: repository }, { from, to: commit }) : [];
  return { paths: files.map(({ path }) => path), read: readerOf(repositories, repository, commit ?? 'HEAD') };
}

/** Only the files of HEAD that lie directly in these folders. A folder that exists is listed too, as `name/`. */
export async function readFolders(
  repositories: Repositories,
  repository: string,
  folders: string[],
): Promise<CommittedTree> {
  const listings = await Promise.all(
    folders.map(async (folder) => {
      const files = await repositories.listCommitted(repository, 'HEAD', folder);
      return files ? [`${folder}/`, ...files.map(({ name }) => posix.join(folder, name))] : [];
    }),
  );
  return { paths: listings.flat(), read: readerOf(repositories, repository, 'HEAD') };
}
