import { readFile, stat } from 'node:fs/promises';
import { posix } from 'node:path';
import type { HiddenFile } from '@/domain/check';
import { AppError, messageOf } from '@/domain/error';
import { innerPath } from '@/domain/fields';
import { limits } from '@/domain/limits';

export const NOT_SECRET =
  'Without the sandbox these files are not secret: an agent can read them on the server. "taskproof sandbox on" switches it on for new tasks.';

/** `option` is FILE:PATH. It is split at the last colon, so FILE may hold one and PATH may not. */
async function readHiddenFile(option: string): Promise<HiddenFile> {
  const refusal = (reason: string) => new AppError('validation', `--hidden ${option}: ${reason}`);
  const [, file, typedPath] = /^(.+):([^:]+)$/s.exec(option) ?? [];
  if (!file || !typedPath) throw refusal('give it as FILE:PATH, such as ~/secret.test.js:test/secret.test.js.');
  const path = posix.normalize(typedPath);
  if (path === '.' || path.endsWith('/')) throw refusal('PATH must end with the name that the file gets.');
  if (!innerPath.safeParse(path).success) throw refusal('PATH must be relative, inside the checkout and outside .git.');

  function unreadable(error: NodeJS.ErrnoException): never {
    throw refusal(
      error.code === 'ENOENT' ? `there is no file ${file}.` : `${file} cannot be read: ${messageOf(error)}`,
    );
  }
  const found = await stat(file).catch(unreadable);
  if (!found.isFile()) throw refusal(`${file} is not a file. Give each file its own --hidden.`);
  if (found.size > limits.hiddenFileBytes) {
    throw refusal(`${file} is larger than the limit of ${limits.hiddenFileBytes / 1024} kB.`);
  }
  return { path, content: await readFile(file, 'base64').catch(unreadable) };
}

export async function readHiddenFiles(options: string[]) {
  if (options.length > limits.hiddenFiles) {
    throw new AppError('validation', `A check has at most ${limits.hiddenFiles} hidden files.`);
  }
  const files = await Promise.all(options.map(readHiddenFile));
  const repeated = files.find(({ path }, index) => files.findIndex((other) => other.path === path) < index);
  if (repeated) throw new AppError('validation', `Two hidden files have the path ${repeated.path}.`);
  return files;
}
