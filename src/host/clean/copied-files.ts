import { createHash } from 'node:crypto';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { findIgnoredToCopy } from '../checkouts/copy-ignored';

/** The ignored files that a checkout would be given, and a digest that changes when one of them does. */
export async function describeCopiedFiles(repository: string, patterns: string[]) {
  const names = await findIgnoredToCopy(repository, patterns);
  const hash = createHash('sha256');
  for (const name of names) {
    const inside = await readdir(join(repository, name), { recursive: true }).catch(() => []);
    for (const path of [name, ...inside.map((each) => join(name, each))]) {
      const stats = await stat(join(repository, path)).catch(() => null);
      hash.update(`${path}\0${stats?.size} ${stats?.mtimeMs}\0`);
    }
  }
  return { names, digest: hash.digest('hex') };
}
