import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ProcessRecords } from '../host';

/** A runner has no database, so each running child has a file. They need not outlast the machine's own restart. */
export const processRecordsIn = (folder: string): ProcessRecords => ({
  async add({ id, fingerprint }) {
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, `${id}.new`), JSON.stringify(fingerprint));
    await rename(join(folder, `${id}.new`), join(folder, id));
  },
  remove: (id) => rm(join(folder, id), { force: true }),
  async list() {
    const records = [];
    for (const id of await readdir(folder).catch(() => [])) {
      try {
        records.push({ id, fingerprint: JSON.parse(await readFile(join(folder, id), 'utf8')) });
      } catch {
        // It was cut short, so its program was never started, or ended with the machine.
        await rm(join(folder, id), { force: true });
      }
    }
    return records;
  },
});
