import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { ReportFailure } from './reader';

/** Also ends a loop of links. */
const DEEPEST = 8;
const HEAD_BYTES = 16_384;

export interface LogFile {
  path: string;
  stamp: string;
  bornAt: number;
  changedAt: number;
}

/** A folder that does not exist has no files. Any other failure is reported, and the search goes on. */
export function findFiles(folder: string, name: RegExp, report: ReportFailure, depth = DEEPEST): LogFile[] {
  const attempt = (path: string, find: () => LogFile[]) => {
    try {
      return find();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') report(path, error);
      return [];
    }
  };
  return attempt(folder, () =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isFile() && !name.test(entry.name)) return [];
      return attempt(path, () => {
        const stats = statSync(path);
        if (stats.isDirectory()) return depth > 0 ? findFiles(path, name, report, depth - 1) : [];
        if (!stats.isFile() || !name.test(entry.name)) return [];
        const { size, ino, ctimeMs, mtimeMs, birthtimeMs } = stats;
        return [{ path, stamp: `${ino} ${size} ${ctimeMs}`, bornAt: birthtimeMs, changedAt: mtimeMs }];
      });
    }),
  );
}

/** Fills the buffer again for each chunk, until the file ends or `take` returns false. */
export function readChunks(path: string, buffer: Buffer, take: (chunk: Buffer) => boolean) {
  const file = openSync(path, 'r');
  try {
    for (let size = readSync(file, buffer); size > 0 && take(buffer.subarray(0, size)); ) size = readSync(file, buffer);
  } finally {
    closeSync(file);
  }
}

export function readHead(path: string) {
  let head = '';
  readChunks(path, Buffer.allocUnsafe(HEAD_BYTES), (chunk) => {
    head = chunk.toString();
    return false;
  });
  return head;
}
