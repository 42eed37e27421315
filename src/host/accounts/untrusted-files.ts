// Opens what a sandbox can write, from outside it. No link is followed, and no pipe is waited for.
import { constants, type FileHandle, open } from 'node:fs/promises';

const FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** Names the open folder itself, whatever has been moved or swapped in its path since. */
export const pathOf = (folder: FileHandle) => `/proc/self/fd/${folder.fd}`;

/** Does nothing unless the last part of the path is a real folder. */
export async function withFolder(path: string, work: (folder: FileHandle) => Promise<void>) {
  const folder = await open(path, FLAGS | constants.O_DIRECTORY).catch(() => null);
  if (folder) await work(folder).finally(() => folder.close());
}

/** Null unless the last part of the path is a plain file. */
export async function withPlainFile<Result>(path: string, work: (file: FileHandle) => Promise<Result>) {
  const file = await open(path, FLAGS).catch(() => null);
  try {
    return file && (await file.stat()).isFile() ? await work(file) : null;
  } finally {
    await file?.close();
  }
}

/** Returns fewer bytes if the file ends first. */
export async function readPart(file: FileHandle, start: number, length: number) {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, start);
  return buffer.subarray(0, bytesRead);
}
