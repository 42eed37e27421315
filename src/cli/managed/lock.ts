import { mkdir, open } from 'node:fs/promises';
import { join } from 'node:path';
import { AppError, messageOf } from '@/domain/error';
import { SESSION_TOKEN_VARIABLE, SESSION_URL_VARIABLE } from '@/domain/local-api';

export function refuseInsideAgent() {
  if (process.env[SESSION_URL_VARIABLE] || process.env[SESSION_TOKEN_VARIABLE])
    throw new AppError('forbidden', 'An agent that Taskproof started cannot manage the server. Ask a person.');
}

/** Runs `work` under the data folder's lock, so that two commands never start or stop its server at once. */
export async function withManageLock<Result>(dataDir: string, work: () => Promise<Result>) {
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
