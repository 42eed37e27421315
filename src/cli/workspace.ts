import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { Repository } from '@/domain/live';
import type { Workspace } from '@/domain/workspace';
import { callServer } from './client';
import { columns } from './output';
import { describeNotes } from './task-output';

const describeWorkspace = ({ status, paths, notes }: Workspace) =>
  [status, ...paths, ...describeNotes(notes)].join('\n');

const describeRepository = ({ path, copyPatterns, protectedPaths, setupCommand, submodules }: Repository) =>
  columns([
    ['repository', path],
    ['copies', copyPatterns.join(' ')],
    ['protects', protectedPaths.join(' ')],
    ['set-up', setupCommand],
    ['submodules', submodules ? 'yes' : 'no'],
  ]);

export function addWorkspaceCommands(program: Command) {
  const workspace = program.command('workspace').description('open a task’s files without waking its agent');
  const actions = {
    restore: 'attach the kept checkouts',
    recreate: 'make missing checkouts again, from the last snapshot',
  };
  for (const name of Object.keys(actions) as (keyof typeof actions)[]) {
    workspace
      .command(`${name} <task>`)
      .description(actions[name])
      .action((taskId: string, _options, command) =>
        callServer(command, (api) => api.workspace[name].mutate({ taskId }), describeWorkspace),
      );
  }
  workspace
    .command('skip-setup <task>')
    .description('end a set-up that is running, and go on without it')
    .action((taskId: string, _options, command) =>
      callServer(command, (api) => api.workspace.skipSetup.mutate({ taskId }), describeWorkspace),
    );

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
    .action(
      (
        path: string,
        { copy, protect, setup, submodules }: { copy?: string; protect?: string; setup?: string; submodules?: boolean },
        command,
      ) => {
        const input = {
          path: resolve(path),
          copyPatterns: copy?.split(',').filter(Boolean),
          protectedPaths: protect?.split(' ').filter(Boolean),
          setupCommand: setup,
          submodules,
        };
        return callServer(command, (api) => api.project.saveRepository.mutate(input), describeRepository);
      },
    );
}
