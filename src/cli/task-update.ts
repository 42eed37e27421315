import type { Command } from 'commander';
import type { UpdateResult } from '@/domain/branch-standing';
import { AppError } from '@/domain/error';
import { needsChoice } from '@/domain/task-delivery';
import { type Api, callServer } from './client';
import { deliver } from './deliver';
import { columns } from './output';
import { describeTask } from './task-output';

function describeOutcome({ outcome, base, conflicts }: UpdateResult) {
  const outcomes = {
    up_to_date: 'up to date',
    merged: `merged ${base}`,
    rebased: `rebased on ${base}`,
    conflicts: `conflicts with ${base} in ${conflicts.join(', ')}`,
  };
  return outcomes[outcome];
}

const describeUpdates = (results: UpdateResult[]) =>
  columns(
    results.flatMap((result) => [
      [result.repository, describeOutcome(result)],
      ...result.notes.map((note) => ['', note]),
    ]),
  );

async function settleRemote(api: Api, taskId: string, keep: 'theirs' | 'ours') {
  const { delivery } = await api.tasks.get.query({ taskId });
  const undecided = delivery.flatMap(({ repositoryId, remoteChange }) =>
    remoteChange && needsChoice({ remoteChange }) ? { repositoryId, commit: remoteChange.commit } : [],
  );
  if (undecided.length === 0) {
    throw new AppError(
      'precondition',
      'No remote branch of this task was rewritten or deleted, so there is nothing to choose.',
    );
  }
  for (const choice of undecided) await api.branches.settleRemote.mutate({ taskId, keep, ...choice });
  return api.tasks.get.query({ taskId });
}

export function addUpdateCommands(task: Command) {
  task
    .command('update <id>')
    .description('bring the base into the task’s branch, hand conflicts to its agent, and check the result')
    .option('--rebase', 'rebase on the base, where that has no conflicts')
    .option('--request-key <key>', 'a retry with the same key returns the same result')
    .action((taskId: string, { rebase, requestKey }: { rebase?: boolean; requestKey?: string }, command) => {
      const how = rebase ? 'rebase' : 'merge';
      const update = async (api: Api) => (await api.branches.update.mutate({ taskId, how, requestKey })).results;
      return deliver(command, taskId, update, describeUpdates);
    });

  const choices = [
    ['take-remote', 'theirs', 'after a force-push, make the workspace what the remote branch is; a snapshot keeps it'],
    ['push-again', 'ours', 'after a force-push or a deletion, make the remote branch what the workspace has committed'],
  ] as const;
  for (const [name, keep, description] of choices) {
    task
      .command(`${name} <id>`)
      .description(description)
      .action((taskId: string, _options, command) =>
        callServer(command, (api) => settleRemote(api, taskId, keep), describeTask),
      );
  }
}
