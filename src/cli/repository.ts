import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import type { Repository } from '@/domain/live';
import type { Variable } from '@/domain/repository-variables';
import { type Api, callServer } from './client';
import { columns, printable } from './output';

interface RepositoryOptions {
  copy?: string;
  protect?: string;
  setup?: string;
  submodules?: boolean;
  var?: Variable[];
  secret?: Variable[];
  unset?: string[];
}

const describeRepository = ({ path, copyPatterns, protectedPaths, setupCommand, submodules, variables }: Repository) =>
  columns([
    ['repository', path],
    ['copies', copyPatterns.join(' ')],
    ['protects', protectedPaths.join(' ')],
    ['set-up', setupCommand],
    ['submodules', submodules ? 'yes' : 'no'],
    ...variables.map(({ name, value }) => (value === null ? ['secret', name] : ['variable', `${name}=${value}`])),
  ]);

function collectVariable(assignment: string, earlier: Variable[] = []) {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
  if (!name) throw new InvalidArgumentError('Give it as NAME=VALUE.');
  return [...earlier, { name, value, isSecret: false }];
}

/** The value comes from the environment, because a command line shows in the shell's history and in `ps`. */
function collectSecret(name: string, earlier: Variable[] = []) {
  const value = process.env[name];
  if (!value) throw new InvalidArgumentError('Give only the name of a variable that is exported in this shell.');
  return [...earlier, { name, value, isSecret: true }];
}

/** Settings and checks belong to a whole repository, so whoever names a folder of one is told. */
export async function saveRepository(api: Api, input: Parameters<Api['project']['saveRepository']['mutate']>[0]) {
  const repository = await api.project.saveRepository.mutate(input);
  if ((await realpath(input.path)) !== repository.path) {
    const warning = `${input.path} is inside the repository ${repository.path}. Its set-up and checks run at that top folder, for all its tasks.`;
    process.stderr.write(`${printable(warning)}\n`);
  }
  return repository;
}

export function addRepositoryCommand(program: Command) {
  program
    .command('repo <path>')
    .description('register a repository, and show or change how its new checkouts are set up')
    .option('--copy <patterns>', 'ignored files to copy in, separated by commas; "" for none')
    .option(
      '--protect <patterns>',
      'files whose change is a finding, separated by spaces; !FILE exempts one; replaces the list',
    )
    .option('--setup <line>', 'a shell command to run in each; "" for none')
    .option('--submodules', 'check out its submodules')
    .option('--no-submodules')
    .option(
      '--var <name=value>',
      'a variable for set-up, checks, agents and terminals; can be repeated',
      collectVariable,
    )
    .option('--secret <name>', 'one for set-up and checks only, with the value that it has here', collectSecret)
    .option('--unset <name...>', 'remove these variables')
    .action((path: string, options: RepositoryOptions, command) => {
      const input = {
        path: resolve(path),
        copyPatterns: options.copy?.split(',').filter(Boolean),
        protectedPaths: options.protect?.split(' ').filter(Boolean),
        setupCommand: options.setup,
        submodules: options.submodules,
        setVariables: [...(options.var ?? []), ...(options.secret ?? [])],
        unsetVariables: options.unset,
      };
      return callServer(command, (api) => saveRepository(api, input), describeRepository);
    });
}
