import { lstat, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ChangedFile, ListedFile } from '@/domain/diff';
import { byTreeOrder } from '@/domain/file-tree';
import { looksGenerated } from '@/domain/generated-files';
import { limits } from '@/domain/limits';
import { readVersioned } from '../files/file-version';
import type { ChangeList } from '../host';
import { fields, tryGit } from './git';

/** git calls a file binary if there is a NUL in this many bytes of its start. */
const SNIFFED_BYTES = 8000;
const NEWLINE = 0x0a;
const READ_AT_ONCE = 16;

/** The first `limit` files in the order of their tree, generated ones last. Outside a repository only names count. */
export async function orderChanges(folder: string, files: ChangedFile[], limit: number): Promise<ChangeList> {
  const input = files.map(({ path }) => path).join('\0');
  const answer =
    input && (await tryGit(folder, ['check-attr', '-z', '--stdin', 'linguist-generated'], { input })).stdout;
  // Each answer has three fields: the path, the attribute and its value.
  const values = fields(answer).filter((_, index) => index % 3 === 2);
  const listed = files.map((file, index): ListedFile => {
    const value = values[index] ?? 'unspecified';
    const isGenerated = value === 'unspecified' ? looksGenerated(file.path) : !['unset', 'false'].includes(value);
    return { ...file, isGenerated, version: null };
  });
  listed.sort((a, b) => Number(a.isGenerated) - Number(b.isGenerated) || byTreeOrder(a.path, b.path));
  return { total: files.length, files: listed.slice(0, limit) };
}

/** Adds each file's version, and counts the lines of untracked ones. It reads them, so it is for the page that is shown. */
export async function readListed(folder: string, { total, files }: ChangeList): Promise<ChangeList> {
  let bytesLeft: number = limits.countedBytes;

  async function countAdded(path: string, content: Buffer | undefined) {
    if (content) return countLines(content);
    const stats = await lstat(path).catch(() => null);
    if (stats?.isSymbolicLink()) return 1;
    if (!stats?.isFile() || stats.size > Math.min(limits.diffBytes, bytesLeft)) return null;
    bytesLeft -= stats.size;
    return readFile(path).then(countLines, () => null);
  }

  async function read(file: ListedFile): Promise<ListedFile> {
    const { version, content } = await readVersioned(folder, file.path);
    const added = file.status === 'added' && !file.lines ? await countAdded(join(folder, file.path), content) : null;
    return { ...file, version, lines: added === null ? file.lines : { added, removed: 0 } };
  }

  const listed: ListedFile[] = [];
  for (let start = 0; start < files.length; start += READ_AT_ONCE) {
    listed.push(...(await Promise.all(files.slice(start, start + READ_AT_ONCE).map(read))));
  }
  return { total, files: listed };
}

/** Null for a binary file. */
function countLines(content: Buffer) {
  if (content.subarray(0, SNIFFED_BYTES).includes(0)) return null;
  let lines = content.length > 0 && content.at(-1) !== NEWLINE ? 1 : 0;
  for (let index = 0; index < content.length; index++) if (content[index] === NEWLINE) lines++;
  return lines;
}
