import type { Command } from 'commander';
import { type Api, callServer } from './client';

/** Prints what was done in each repository. With `--json`, that comes as `results` beside the task. */
export function deliver<Result>(
  command: Command,
  taskId: string,
  work: (api: Api) => Promise<Result[]>,
  describe: (results: Result[]) => string,
) {
  return callServer(
    command,
    async (api) => {
      const results = await work(api);
      return { ...(await api.tasks.get.query({ taskId })), results };
    },
    ({ results }) => describe(results),
  );
}
