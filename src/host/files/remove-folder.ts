import { rm } from 'node:fs/promises';
import { runToEnd } from '../process/run-to-end';

/** Follows no link. It also removes the read-only folders that tools such as Go leave behind. */
export async function removeFolder(path: string) {
  const remove = () => rm(path, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(async () => {
    await runToEnd({ program: 'chmod', args: ['-R', 'u+rwX', path], env: process.env, maxBytes: 1_000_000 });
    await remove();
  });
}
