import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { ReportFailure } from './reader';

/** How many folders deep to search. The limit also ends a loop of symbolic links. */
const DEEPEST = 8;
const HEAD_BYTES = 16_384;

export interface LogFile {
  path: string;
  stamp: string;
  inode: number;
  size: number;
  bornAt: number;
  changedAt: number;
  /** Stands in where no line has a time. Unlike `changedAt`, it stays as the file grows. */
  begunAt: number;
}

/** A folder that does not exist has no files. Any other failure is reported, and the search goes on. */
export function findFiles(folder: string, name: RegExp, report: ReportFailure, depth = DEEPEST): LogFile[] {
  const orReport = (path: string, find: () => LogFile[]) => {
    try {
      return find();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') report(path, error);
      return [];
    }
  };
  return orReport(folder, () =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isFile() && !name.test(entry.name)) return [];
      return orReport(path, () => {
        const stats = statSync(path);
        if (stats.isDirectory()) return depth > 0 ? findFiles(path, name, report, depth - 1) : [];
        if (!stats.isFile() || !name.test(entry.name)) return [];
        const { size, ino: inode, ctimeMs, mtimeMs: changedAt, birthtimeMs: bornAt } = stats;
        const begunAt = Math.min(bornAt || changedAt, changedAt);
        return [{ path, stamp: `${inode} ${size} ${ctimeMs}`, inode, size, bornAt, changedAt, begunAt }];
      });
    }),
  );
}

/** Fills the buffer again for each chunk, from `start` until the file ends. */
export function readChunks(path: string, start: number, buffer: Buffer, take: (chunk: Buffer) => void) {
  const file = openSync(path, 'r');
  try {
    for (let position = start; ; ) {
      const size = readSync(file, buffer, 0, buffer.length, position);
      if (size === 0) return;
      position += size;
      take(buffer.subarray(0, size));
    }
  } finally {
    closeSync(file);
  }
}

/** Returns fewer if the file ends first. */
export function readBytes(path: string, start: number, end: number) {
  const buffer = Buffer.allocUnsafe(end - start);
  const file = openSync(path, 'r');
  try {
    return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, start));
  } finally {
    closeSync(file);
  }
}

export const readHead = (path: string) => readBytes(path, 0, HEAD_BYTES).toString('latin1');
