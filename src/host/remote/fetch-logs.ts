// Brings the logs of agents that have a home of their own on a runner to the server, where usage is read from them.
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { innerPath } from '@/domain/fields';
import { removeOthers } from '../accounts/mirror-logs';
import type { Layout } from '../layout';
import type { RunnerConnection } from './runner-connection';

const MOST_FILES = 20_000;
const MOST_BYTES = 2 * 1024 ** 3;

const logsSchema = z
  .array(z.object({ path: innerPath, size: z.int().min(0), modified: z.int().min(0) }))
  .max(MOST_FILES)
  .refine((logs) => logs.reduce((sum, { size }) => sum + size, 0) <= MOST_BYTES, 'Its logs are over 2 GB.');

async function* upTo(pieces: AsyncIterable<Buffer>, size: number) {
  let taken = 0;
  for await (const piece of pieces) {
    taken += piece.length;
    if (taken > size) throw new Error('It sent more than it had listed.');
    yield piece;
  }
}

/** They land where a sandbox on the server has its home, and are then treated as one's. */
export async function fetchLogs(layout: Layout, connection: RunnerConnection, workspaceId: string) {
  // Reading them must not keep a container from being removed.
  const options = { isUse: false };
  const logs = logsSchema.parse(await connection.start('listLogs', { workspaceId }, options).result);
  const { home, top } = layout.sandboxOf({ id: workspaceId });
  await removeOthers(home, new Set(logs.map(({ path }) => join(home, path))));
  for (const { path, size, modified } of logs) {
    const file = join(home, path);
    const copied = await stat(file).catch(() => null);
    if (copied?.size === size && Math.round(copied.mtimeMs) === modified) continue;

    await mkdir(dirname(file), { recursive: true });
    const { call, result } = connection.start('readLog', { workspaceId, path, size }, options);
    const draft = join(top, `log-${call.id}`);
    try {
      await pipeline(upTo(call.stream('log'), size), createWriteStream(draft));
      await result;
      await utimes(draft, modified / 1000, modified / 1000);
      await rename(draft, file);
    } finally {
      call.cancel();
      await rm(draft, { force: true });
    }
  }
}
