import { type Command, InvalidArgumentError, Option } from 'commander';
import { limits } from '@/domain/limits';
import type { Task } from '@/domain/task';
import { archiveTask } from './archive';
import { type Api, callServer } from './client';
import { commonOptions } from './command';
import { deliver } from './deliver';
import { EntrantOptions } from './entrant-options';
import { takeIssue } from './issue';
import { repositoryPathOf } from './named-repository';
import { number, repeated } from './option-values';
import { addPullRequestCommands } from './pull-request';
import { readTask, waitForTask, withIsKept } from './read-task';
import { describeDeliveries, describeTask, describeTasks } from './task-output';
import { addUpdateCommands } from './task-update';
import { uploadFiles } from './upload';

interface CreateOptions {
  attach?: string[];
  planFirst?: boolean;
  repo?: string[];
  parent?: string;
  borrow?: boolean;
  from?: string;
  after?: string[];
  check?: ReturnType<typeof collectCheck>;
  fixAttempts?: number;
  issue?: string;
  agent?: string;
  title?: string;
  prompt?: string;
  base?: string;
  runnerLabel?: string;
  workflow?: string;
  step?: string;
  requestKey?: string;
}

function collectCheck(json: string, earlier: { kind: 'command'; argv: string[] }[] = []) {
  try {
    return [...earlier, { kind: 'command', argv: JSON.parse(json) as string[] } as const];
  } catch {
    throw new InvalidArgumentError('Give the command as a JSON array, such as \'["npm","test"]\'.');
  }
}

async function listAll(api: Api, filter: { search?: string; archived?: boolean }) {
  const items = new Map<string, Task>();
  for (let offset: number | null = 0; offset !== null; ) {
    const page: { items: Task[]; next: number | null } = await api.tasks.list.query({
      ...filter,
      offset,
      limit: limits.largestPage,
    });
    for (const task of page.items) items.set(task.id, task);
    offset = page.next;
  }
  return { items: [...items.values()] };
}

async function createTask(options: CreateOptions, command: Command, entrants: EntrantOptions) {
  const { issue, repo = [], base, agent, title, prompt, parent, from, check, attach, ...otherOptions } = options;
  const upload = async () => attach && (await uploadFiles(commonOptions(command), attach, otherOptions.requestKey));
  if (issue !== undefined) {
    const fields = { url: issue, title, instructions: prompt, agentId: agent, baseBranch: base, checks: check };
    return takeIssue(command, { ...otherOptions, ...fields, attachmentIds: await upload() }, entrants);
  }
  const missing = (flags: string) => command.error(`error: required option '${flags}' not specified`);
  const input = {
    ...otherOptions,
    agentId: agent ?? missing('--agent <id>'),
    title: title ?? missing('--title <title>'),
    prompt: prompt ?? missing('--prompt <text>'),
    parentId: parent,
    fromTaskId: from,
    checks: check,
    attachmentIds: await upload(),
  };
  async function create(api: Api) {
    const paths = await Promise.all(repo.map((typed) => repositoryPathOf(api, typed)));
    const repositories = paths.map((path) => ({ path, baseBranch: base }));
    return api.tasks.create.mutate({ ...input, ...(await entrants.read(api)), repositories });
  }
  return callServer(command, create, describeTask);
}

export function addTaskCommands(program: Command) {
  const task = program.command('task').description('create, inspect and move tasks');

  const create = task
    .command('create')
    .description('create a task, and start its agent')
    .option(
      '--repo <path...>',
      'the git repositories to work in, or a folder of one; or the name or URL of one that was added',
    )
    .addOption(
      new Option('--issue <url>', 'an issue to work on, or a pull request to prove without an agent').conflicts([
        'repo',
        'parent',
        'borrow',
        'from',
        'after',
      ]),
    )
    .option('--agent <id>', 'the agent to hand it to; required, but for a pull request')
    .option('--title <title>', 'required, unless --issue gives it')
    .option('--prompt <text>', 'what the agent is asked to do; required, unless it adds to --issue')
    .option('--base <branch>', 'the local or remote branch to start from (default: the one checked out)')
    .option('--runner-label <label>', 'work on a runner that has this label')
    .option('--parent <id>', 'the task that this is a subtask of')
    .option('--borrow', 'work in the parent’s workspace')
    .option('--from <id>', 'begin with that task’s work, merged or not')
    .option('--after <id...>', 'wait until those tasks are completed, then begin with their work')
    .option(
      '--check <argv-json>',
      'a command that must pass, such as \'["npm","test"]\'; can be repeated',
      collectCheck,
    )
    .option('--fix-attempts <number>', 'how often a failure goes back to the agent by itself', number)
    .option('--attach <file>', 'a file to send with the prompt; can be repeated', repeated)
    .option('--plan-first', 'have the agent plan, and change nothing until its plan is approved')
    .option('--workflow <name>')
    .option('--step <name>', 'the step to create it in (default: the start step)')
    .option('--request-key <key>', 'a retry with the same key returns the same task');
  const entrants = new EntrantOptions(create);
  create.action((options: CreateOptions) => createTask(options, create, entrants));

  task
    .command('list')
    .description('list tasks, most recently moved first')
    .option('--search <words>')
    .option('--archived', 'list the archived ones')
    .action(({ search, archived }: { search?: string; archived?: boolean }, command) =>
      callServer(command, (api) => listAll(api, { search, archived }), describeTasks),
    );

  task
    .command('move <id> <step>')
    .description('move a task; a move to a completing step goes through the gate')
    .option('--override <reason>', 'complete it although a check or a finding stands against that')
    .action((taskId: string, step: string, { override }: { override?: string }, command) =>
      callServer(command, (api) => api.tasks.move.mutate({ taskId, step, override }), describeTask),
    );

  task
    .command('assign <id> [email]')
    .description('make it someone’s task; without an email, nobody’s')
    .action((taskId: string, person: string | undefined, _options, command) =>
      callServer(command, (api) => api.tasks.assign.mutate({ taskId, person: person ?? null }), describeTask),
    );

  const deliveries = [
    ['commit', 'commit the task’s pending work'],
    ['merge', 'commit pending work, then merge it into the base branch'],
    ['push', 'push the task’s commits'],
  ] as const;
  for (const [name, description] of deliveries) {
    const command = task.command(`${name} <id>`).description(description);
    if (name !== 'push') command.option('--message <text>', 'for the commit (default: the task’s title)');
    command.action((taskId: string, { message }: { message?: string }) =>
      deliver(command, taskId, (api) => api.workspace[name].mutate({ taskId, message }), describeDeliveries),
    );
  }
  addPullRequestCommands(task);

  addUpdateCommands(task);

  const byId = (name: string, description: string, call: (api: Api, taskId: string) => Promise<Task>) =>
    task
      .command(`${name} <id>`)
      .description(description)
      .action((taskId: string, _options, command) => callServer(command, (api) => call(api, taskId), describeTask));

  byId('show', 'show a task', readTask);
  byId('wait', 'wait until nothing of the task is running, then show it', async (api, taskId) =>
    withIsKept(api, await waitForTask(api, taskId)),
  );
  const changes = {
    cancel: 'cancel a task and its sessions',
    fail: 'mark a task as failed',
    reopen: 'make a failed or cancelled task active again',
    unarchive: 'bring an archived task back, with its files',
    delete: 'delete a task with its chats and its folder; its branch stays',
  };
  for (const name of Object.keys(changes) as (keyof typeof changes)[]) {
    byId(name, changes[name], (api, taskId) => api.tasks[name].mutate({ taskId }));
  }
  task
    .command('archive <id>')
    .description('end a task’s agents, save its files and free its folder')
    .option('--yes', 'do not ask before deleting ignored files that cannot be saved')
    .action((taskId: string, options: { yes?: boolean }, command) =>
      callServer(command, (api) => archiveTask(api, taskId, options), describeTask),
    );
}
