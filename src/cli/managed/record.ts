import { mkdir, open, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { AppError, messageOf } from '@/domain/error';
import { SESSION_TOKEN_VARIABLE, SESSION_URL_VARIABLE } from '@/domain/local-api';
import type { Fingerprint } from '@/host/process/fingerprint';

export interface ServerRecord {
  /** The options that `serve` was given. They are kept for the next start. */
  options: Record<string, string>;
  process: Fingerprint | null;
  ownerLink: string | null;
}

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

export async function readRecord(dataDir: string): Promise<ServerRecord> {
  return { options: {}, process: null, ownerLink: null, ...(await readJson<ServerRecord>(dataDir, 'server.json')) };
}

export const writeRecord = (dataDir: string, record: ServerRecord) => writeJson(dataDir, 'server.json', record);

export function refuseInsideAgent() {
  if (process.env[SESSION_URL_VARIABLE] || process.env[SESSION_TOKEN_VARIABLE])
    throw new AppError('forbidden', 'An agent that Taskproof started cannot manage the server. Ask a person.');
}

/** Runs `work` under the data folder's lock, so that two commands never start or stop its server at once. */
export async function exclusively<Result>(dataDir: string, work: () => Promise<Result>) {
  refuseInsideAgent();
  const { waitForLock } = await import('fs-native-extensions');
  const lock = await mkdir(dataDir, { recursive: true, mode: 0o700 })
    .then(() => open(join(dataDir, 'manage.lock'), 'a', 0o600))
    .catch((error) => {
      const why = messageOf(error);
      throw new AppError(
        'unavailable',
        `Cannot use ${dataDir} as the data folder (${why}). Pass another with --data-dir.`,
      );
    });
  try {
    await waitForLock(lock.fd);
    return await work();
  } finally {
    await lock.close();
  }
}
