// The ignored files that a checkout on a runner is given, such as `.env`, on their way there.
import { randomUUID } from 'node:crypto';
import { lstat, readdir, readFile, readlink } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { megabytes } from '@/domain/limits';
import type { HostContext } from '../context';

/** They travel in one message. */
const MOST_BYTES = 50_000_000;

export type CopiedEntry = { path: string; linkTo: string } | { path: string; content: Uint8Array; mode: number };

async function readEntries(folder: string) {
  const entries: CopiedEntry[] = [];
  let bytes = 0;
  for (const found of await readdir(folder, { recursive: true, withFileTypes: true }).catch(() => [])) {
    const file = join(found.parentPath, found.name);
    const path = relative(folder, file);
    if (found.isSymbolicLink()) entries.push({ path, linkTo: await readlink(file) });
    if (!found.isFile()) continue;
    const { size, mode } = await lstat(file);
    bytes += size;
    if (bytes > MOST_BYTES) return null;
    entries.push({ path, content: await readFile(file), mode });
  }
  return entries;
}

/** `log` has lines for the set-up log, about what was left out. */
export async function collectCopiedEntries({ workers, layout }: HostContext, repository: string, names: string[]) {
  const staging = join(layout.temporary, randomUUID());
  try {
    const log = await workers.unconfined.copyIgnored({ repository, to: staging, isStaging: true }, names);
    const entries = await readEntries(staging);
    if (entries) return { entries, log };
    return { entries: [], log: [`No ignored file was copied: a runner is sent at most ${megabytes(MOST_BYTES)}.\n`] };
  } finally {
    await workers.unconfined.removeFolder(staging);
  }
}
