import { type Command, Option } from 'commander';
import { type MergeMethod, mergeMethods } from '@/domain/pull-request';
import { callServer } from './client';
import { deliver } from './deliver';
import { describeDeliveries, describeTask } from './task-output';

interface OpenOptions {
  message?: string;
  title?: string;
  body?: string;
  draft?: boolean;
}

export function addPullRequestCommands(task: Command) {
  task
    .command('pull-request <id>')
    .description('commit, push, and open a pull request with the receipt, unless one is open')
    .option('--message <text>', 'for the commit (default: the task’s title)')
    .option('--title <title>', 'for the pull request (default: the task’s)')
    .option('--body <text>', 'its description (default: the repository’s template)')
    .option('--draft', 'open it as a draft')
    .action((taskId: string, { draft: isDraft, ...text }: OpenOptions, command) =>
      deliver(command, taskId, (api) => api.pullRequests.open.mutate({ taskId, isDraft, ...text }), describeDeliveries),
    );

  task
    .command('merge-when-ready <id>')
    .description('merge its pull request once it is verified, CI has passed and the forge allows it')
    .addOption(new Option('--method <method>', 'default: the first that the repository allows').choices(mergeMethods))
    .option('--cancel', 'call that off')
    .action((taskId: string, { method, cancel }: { method?: MergeMethod; cancel?: boolean }, command) =>
      callServer(
        command,
        (api) => api.pullRequests.mergeWhenReady.mutate({ taskId, isOn: !cancel, method }),
        describeTask,
      ),
    );

  task
    .command('refresh <id>')
    .description('fetch, and read its pull requests from the forge now')
    .action((taskId: string, _options, command) =>
      callServer(command, (api) => api.pullRequests.refresh.mutate({ taskId }), describeTask),
    );
}
