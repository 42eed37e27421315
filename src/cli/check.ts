import type { Command } from 'commander';
import { AppError } from '@/domain/error';
import { type Api, callServer } from './client';
import { NOT_SECRET, readHiddenFiles } from './hidden-files';
import { number, repeated } from './option-values';
import { columns } from './output';
import { waitForTask } from './read-task';
import { repositoryAt } from './repository';
import { describeTask } from './task-output';

interface CheckOptions {
  task?: string;
  repo?: string;
  name?: string;
  timeout?: number;
  junit?: string;
  hidden?: string[];
  file?: string;
  pattern?: string;
  url?: string;
  contains?: string;
  external?: boolean;
}

async function checkFrom(argv: string[], options: CheckOptions) {
  const { name, timeout: timeoutSeconds, junit, hidden, file, pattern, url, contains, external } = options;
  if ([argv.length > 0, file, url, external].filter(Boolean).length !== 1) {
    throw new AppError('validation', 'Give one of: a command after --, --file, --url or --external.');
  }
  // Ignoring a misplaced flag would drop its condition, and the check would pass too easily.
  const misplaced = (flag: string, kind: string) => new AppError('validation', `${flag} goes only with ${kind}.`);
  if (junit !== undefined && argv.length === 0) throw misplaced('--junit', 'a command');
  if (hidden !== undefined && argv.length === 0) throw misplaced('--hidden', 'a command');
  if (pattern !== undefined && !file) throw misplaced('--pattern', '--file');
  if (contains !== undefined && !url) throw misplaced('--contains', '--url');

  if (file) return { kind: 'file', name, timeoutSeconds, path: file, pattern } as const;
  if (url) return { kind: 'http', name, timeoutSeconds, url, contains } as const;
  if (external) return { kind: 'external', name: name ?? '' } as const;
  return {
    kind: 'command',
    name,
    timeoutSeconds,
    argv,
    junit,
    hidden: hidden && (await readHiddenFiles(hidden)),
  } as const;
}

function ownerFrom({ task, repo }: CheckOptions) {
  if (task && !repo) return { taskId: task };
  if (repo && !task) return { path: repo };
  throw new AppError('validation', 'Give either --task or --repo.');
}

type Owner = { taskId: string } | { repositoryId: string };

async function findOwner(api: Api, named: ReturnType<typeof ownerFrom>): Promise<Owner> {
  return named.path === undefined
    ? { taskId: named.taskId }
    : { repositoryId: (await repositoryAt(api, named.path)).id };
}

/** A workspace keeps the sandbox setting that it was made with, whatever the project's is now. */
async function isSandboxed(api: Api, owner: Owner) {
  const workspace = 'taskId' in owner ? (await api.tasks.get.query(owner)).workspace : null;
  if (workspace && workspace.status !== 'none') return workspace.sandboxed;
  return (await api.sandbox.status.query()).settings.isOn;
}

async function listChecks(api: Api, owner: Owner) {
  if ('taskId' in owner) {
    const { checks } = await api.proof.receipt.query(owner);
    return { items: checks.map(({ check, status }) => ({ ...check, status })) };
  }
  const { checks, suggestions } = await api.proof.repositoryChecks.query(owner);
  return { items: checks, suggestions };
}

const describeChecks = ({ items, suggestions = [] }: Awaited<ReturnType<typeof listChecks>>) =>
  columns([
    ['ID', 'KIND', 'NAME', 'STATUS'],
    ...items.map((check) => [check.id, check.kind, check.name, 'status' in check ? check.status : '']),
    ...suggestions.map((argv) => ['(suggested)', 'command', argv.join(' '), '']),
  ]);

export function addCheckCommands(program: Command) {
  const check = program.command('check').description('the checks that prove a task');
  const taskOrRepoCommand = (usage: string, description: string) =>
    check
      .command(usage)
      .description(description)
      .option('--task <id>')
      .option('--repo <path>', 'for every task of that repository');

  taskOrRepoCommand('add [argv...]', 'add a check: a command after --, a file, an address, or a result from CI')
    .option('--name <name>')
    .option('--timeout <seconds>', 'its time limit', number)
    .option('--junit <glob>', 'the JUnit reports that the command writes: a path, or a quoted glob')
    .option('--hidden <file:path>', 'a test file that only the clean checkout gets, at PATH; can be repeated', repeated)
    .option('--file <path>', 'a file that must exist')
    .option('--pattern <regex>', 'what that file must match')
    .option('--url <url>', 'an address that must answer with 2xx')
    .option('--contains <text>', 'what that answer must hold')
    .option('--external', 'passed only by CI, under --name')
    .action(async (argv: string[], options: CheckOptions, command) => {
      const named = ownerFrom(options);
      const spec = await checkFrom(argv, options);
      const add = async (api: Api) => {
        const owner = await findOwner(api, named);
        if ('taskId' in owner) await api.proof.saveTaskCheck.mutate({ ...owner, check: spec });
        else await api.proof.saveRepositoryCheck.mutate({ ...owner, check: spec });
        if (options.hidden && !(await isSandboxed(api, owner))) process.stderr.write(`${NOT_SECRET}\n`);
        return listChecks(api, owner);
      };
      return callServer(command, add, describeChecks);
    });

  taskOrRepoCommand('list', 'list checks; for a repository, also those that its manifests suggest').action(
    (options: CheckOptions, command) =>
      callServer(command, async (api) => listChecks(api, await findOwner(api, ownerFrom(options))), describeChecks),
  );

  check
    .command('remove <id>')
    .description('remove a check')
    .action((checkId: string, _options, command) =>
      callServer(
        command,
        (api) => api.proof.removeCheck.mutate({ checkId }),
        () => 'Removed.',
      ),
    );

  check
    .command('run <task>')
    .description('run a task’s checks now, and wait for them')
    .action((taskId: string, _options, command) =>
      callServer(command, (api) => api.proof.run.mutate({ taskId }).then(() => waitForTask(api, taskId)), describeTask),
    );

  check
    .command('send <task>')
    .description('send the open findings to the task’s agent')
    .action((taskId: string, _options, command) =>
      callServer(
        command,
        (api) => api.proof.sendFailure.mutate({ taskId }),
        () => 'Sent.',
      ),
    );

  check
    .command('resolve <task> <finding> [note]')
    .description('resolve a finding by hand; its id is in the receipt’s JSON')
    .action((taskId: string, findingId: string, note: string | undefined, _options, command) =>
      callServer(command, (api) => api.proof.resolveFinding.mutate({ taskId, findingId, note }), describeTask),
    );
}
