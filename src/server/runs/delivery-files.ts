// What a node delivered is kept as a file of the server's own, which the nodes after it read.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DISK_FULL, DiskFullError } from '../db/failure';

/** Returns the file. Writing it again is harmless, so the change that accepts the delivery may be repeated. */
export async function writeDelivery(root: string, run: { taskId: string; id: string }, name: string, text: string) {
  const folder = join(root, run.taskId, run.id);
  const file = join(folder, `${name}.md`);
  try {
    await mkdir(folder, { recursive: true });
    await writeFile(file, text, { flush: true });
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw DISK_FULL.includes(code) ? new DiskFullError(message) : error;
  }
  return file;
}

export const removeDeliveries = (root: string, taskId: string) =>
  rm(join(root, taskId), { recursive: true, force: true });
