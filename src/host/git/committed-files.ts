import { bestMatches } from '../files/best-matches';
import type { CommittedFile, CommittedFolder } from '../host';
import { fields, git, gitFailure, runGit, tryGit } from './git';

const SYMBOLIC_LINK = '120000';
const TREE_ENTRY = /^(?<mode>\d+) blob (?<blob>\w+) +(?<size>\d+)\t(?<name>.*)$/s;
const SUBJECT_CHARACTERS = 200;

export async function hasFolder(repository: string, revision: string, folder: string) {
  return (await tryGit(repository, ['cat-file', '-t', '--end-of-options', `${revision}:${folder}`])).stdout === 'tree';
}

export async function listCommitted(repository: string, revision: string, folder: string) {
  const listing = await tryGit(repository, ['ls-tree', '-z', '--long', `${revision}:${folder}`]);
  if (listing.failed) return null;
  return fields(listing.stdout).flatMap((entry): CommittedFile[] => {
    const { mode, blob, size, name } = TREE_ENTRY.exec(entry)?.groups ?? {};
    return blob && name ? [{ name, blob, size: Number(size), isLink: mode === SYMBOLIC_LINK }] : [];
  });
}

export async function findCommitted(folders: CommittedFolder[], query: string, limit: number) {
  const groups = await Promise.all(
    folders.map(async ({ repository, revision, folder, prefix }) => ({
      prefix,
      paths: fields(await git(repository, 'ls-tree', '-r', '-z', '--name-only', `${revision}:${folder}`)),
    })),
  );
  return bestMatches(groups, query, limit).map(({ group, path }) => group.prefix + path);
}

export async function readBlobAsBase64(repository: string, blob: string) {
  const { failed, stdout, stderr } = await runGit(repository, ['cat-file', 'blob', blob]);
  if (failed) throw gitFailure(stderr);
  return stdout.toString('base64');
}

export const readFileInTree = async (directory: string, tree: string, path: string) =>
  (await tryGit(directory, ['cat-file', 'blob', `${tree}:${path}`])).stdout;

export const blobIdInTree = async (directory: string, tree: string, path: string) =>
  (await tryGit(directory, ['rev-parse', '--verify', '--quiet', `${tree}:${path}`])).stdout;

export async function listCommits(directory: string, from: string, to: string, most: number) {
  const options = [`--max-count=${most}`, '--no-show-signature', '--format=%H %s'];
  const { stdout } = await tryGit(directory, ['log', ...options, `${from}..${to}`, '--']);
  return [...stdout.matchAll(/^(\w+) (.*)$/gm)].map(([, id = '', subject = '']) => ({
    id,
    subject: subject.slice(0, SUBJECT_CHARACTERS),
  }));
}
