import { resolve } from 'node:path';
import { type LogVariables, logVariables } from '@/domain/observed';
import type { Api } from './client';

const PROGRESS_MS = 500;

/** This shell's log variables, as absolute paths: the server may have another environment and working directory. */
function ownVariables(): LogVariables {
  const absolute = (folder: string) => (folder.trim() ? resolve(folder.trim()) : []);
  return Object.fromEntries(
    logVariables.flatMap((name) => {
      const value = process.env[name];
      return value
        ? [[name, (name === 'CLAUDE_CONFIG_DIR' ? value.split(',') : [value]).flatMap(absolute).join()]]
        : [];
    }),
  );
}

export async function importLogs(api: Api, { isOnboarding = false } = {}) {
  const showProgress = async () => {
    const { progress } = await api.usage.status.query();
    if (progress) process.stderr.write(`\rReading logs: ${progress.done} of ${progress.total}\r`);
  };
  const timer = process.stderr.isTTY ? setInterval(() => showProgress().catch(() => {}), PROGRESS_MS) : undefined;
  const status = await api.usage.import
    .mutate({ variables: ownVariables(), isOnboarding })
    .finally(() => clearInterval(timer));
  return { ...(await api.usage.report.query({})), ...status };
}
