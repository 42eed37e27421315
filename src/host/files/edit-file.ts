import { isUtf8 } from 'node:buffer';
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { changedMeanwhile } from '@/domain/changed-meanwhile';
import { NO_FILE } from '@/domain/diff';
import { AppError } from '@/domain/error';
import { limits, megabytes } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import type { EditableFile } from '../host';
import { readVersioned } from './file-version';
import { replaceFile, requirePlainFolders } from './guarded-write';

// Loaded late, so that a worker starts at once.
const loadTextForm = () => import('@/domain/line-endings');

const tooLarge = (path: string) =>
  new AppError('validation', phrase`${path} is larger than the limit of ${megabytes(limits.editedFileBytes)}.`);

/** Refuses whatever would not come back byte for byte from an editor. A missing file is empty. */
async function readWhole(root: string, path: string) {
  await requirePlainFolders(root, path);
  const { version, content } = await readVersioned(root, path);
  if (version === NO_FILE) return { version, content: '' };
  if (!content) {
    const stats = await lstat(join(root, path));
    if (!stats.isFile()) throw new AppError('validation', phrase`${path} is not a plain file.`);
    if (stats.size > limits.editedFileBytes) throw tooLarge(path);
    throw new AppError('precondition', phrase`${path} cannot be read (${'EACCES'}).`);
  }
  if (content.includes(0) || !isUtf8(content)) {
    throw new AppError('validation', phrase`${path} is not UTF-8 text, so saving it here would damage it.`);
  }
  return { version, content: content.toString() };
}

export async function readEditable(root: string, path: string): Promise<EditableFile> {
  const { version, content } = await readWhole(root, path);
  return { version, text: (await loadTextForm()).plainText(content) };
}

/** Returns whether it wrote. A file that holds this text already is left alone, so a retry succeeds. */
export async function saveEdited(root: string, path: string, { text, version }: EditableFile) {
  const current = await readWhole(root, path);
  const edited = (await loadTextForm()).withEndingsOf(current.content, text);
  if (edited === current.content && current.version !== NO_FILE) return false;
  if (current.version !== version) throw changedMeanwhile(path);
  const content = Buffer.from(edited);
  if (content.length > limits.editedFileBytes) throw tooLarge(path);
  await replaceFile(root, path, version, content);
  return true;
}
