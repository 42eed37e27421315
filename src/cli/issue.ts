import type { Command } from 'commander';
import { AppError } from '@/domain/error';
import { blockerOf } from '@/domain/intake';
import { type IssueLabel, type RefusedIssue, TASKS_PER_POLL } from '@/domain/issue-label';
import { type Api, callServer } from './client';
import type { EntrantOptions } from './entrant-options';
import { columns } from './output';
import { repositoryAt } from './repository';
import { describeTask } from './task-output';

type TakeInput = Parameters<Api['intake']['take']['mutate']>[0];

function describeTaken({ isNew, ...task }: Awaited<ReturnType<Api['intake']['take']['mutate']>>) {
  const pull = task.provesPull;
  const waits = pull && blockerOf(pull) && `Read ${pull.diffUrl}, then allow it in the browser.`;
  return [!isNew && 'It has a task already, so no new one was made.', describeTask(task), waits]
    .filter(Boolean)
    .join('\n');
}

/** `task create --issue`. The issue names the repository, and its task starts from no other task. */
export function takeIssue(command: Command, input: TakeInput, entrants: EntrantOptions) {
  const take = async (api: Api) => api.intake.take.mutate({ ...input, ...(await entrants.read(api)) });
  return callServer(command, take, describeTaken);
}

function whyRefused({ labelledBy, problem }: RefusedIssue) {
  if (!labelledBy) return 'the forge does not say who set the label';
  return problem ?? `${labelledBy} set the label, and has no write access`;
}

function describeLabel(rule: IssueLabel | null) {
  if (!rule) return 'No label makes tasks in this repository.';
  const { label, agentId, workflowId, problem, refused } = rule;
  const facts = columns([
    ['label', label],
    ['agent', agentId],
    ['workflow', workflowId],
    ...(problem ? [['problem', problem]] : []),
    ...refused.map((issue) => ['refused', `${issue.url}: ${whyRefused(issue)}`]),
  ]);
  const notes = `Open issues that have the label already become tasks too, ${TASKS_PER_POLL} at each poll. An issue’s author can edit its text after it was labelled.`;
  return `${facts}\n\n${notes}`;
}

interface LabelOptions {
  agent?: string;
  workflow?: string;
  off?: boolean;
}

async function setOrShowLabel(api: Api, path: string, label: string | undefined, options: LabelOptions) {
  const { agent: agentId, workflow, off } = options;
  if (off && label) throw new AppError('validation', 'Give a label, or --off, but not both.');
  if (!label && (agentId || workflow)) throw new AppError('validation', 'Give the label too.');
  if (label && !agentId) throw new AppError('validation', 'Name the agent that gets the tasks, with --agent.');
  const { id: repositoryId } = await repositoryAt(api, path);
  if (!label && !off) return api.intake.label.query({ repositoryId });
  return api.intake.setLabel.mutate({ repositoryId, rule: label && agentId ? { label, agentId, workflow } : null });
}

export function addIssueCommands(program: Command) {
  const issue = program.command('issue').description('list a repository’s issues, and have a label make tasks of them');

  issue
    .command('list <repository>')
    .description('list its open issues and pull requests; "task create --issue URL" takes one')
    .option('--search <words>')
    .action((path: string, { search }: { search?: string }, command) =>
      callServer(
        command,
        async (api) => {
          const { id: repositoryId } = await repositoryAt(api, path);
          return { items: await api.intake.search.query({ repositoryId, search }) };
        },
        ({ items }) =>
          columns([['URL', 'AUTHOR', 'TITLE'], ...items.map(({ url, author, title }) => [url, author, title])]),
      ),
    );

  issue
    .command('label <repository> [label]')
    .description('show or set the label that makes a task of an issue, when someone with write access sets it')
    .option('--agent <id>', 'the agent that gets those tasks')
    .option('--workflow <name>')
    .option('--off', 'stop making tasks from a label')
    .action((path: string, label: string | undefined, options: LabelOptions, command) =>
      callServer(
        command,
        async (api) => ({ rule: await setOrShowLabel(api, path, label, options) }),
        ({ rule }) => describeLabel(rule),
      ),
    );
}
