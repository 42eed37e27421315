import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** A missing or damaged file reads as empty, so that `repair` still works. */
export const readJson = <Value>(dataDir: string, name: string): Promise<Partial<Value>> =>
  readFile(join(dataDir, name), 'utf8')
    .then((text) => ({ ...JSON.parse(text) }))
    .catch(() => ({}));

export async function writeJson(dataDir: string, name: string, value: object) {
  const path = join(dataDir, name);
  await writeFile(`${path}.new`, JSON.stringify(value, null, 2), { mode: 0o600 });
  await rename(`${path}.new`, path);
}
