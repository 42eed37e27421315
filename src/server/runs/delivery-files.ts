// What a node delivered is kept as a file of the server's own, which the nodes after it read.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Returns the file. Writing it again is harmless, so the change that accepts the delivery may be repeated. */
export async function writeDelivery(root: string, run: { taskId: string; id: string }, name: string, text: string) {
  const folder = join(root, run.taskId, run.id);
  const file = join(folder, `${name}.md`);
  await mkdir(folder, { recursive: true });
  await writeFile(file, text, { flush: true });
  return file;
}

export const removeDeliveries = (root: string, taskId: string) =>
  rm(join(root, taskId), { recursive: true, force: true });
