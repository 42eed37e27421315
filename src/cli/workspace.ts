import type { Command } from 'commander';
import type { Workspace } from '@/domain/workspace';
import { callServer } from './client';
import { describePlacement } from './runners-output';
import { describeNotes } from './task-output';

const describeWorkspace = ({ status, placement, paths, notes }: Workspace) =>
  [placement ? `${status}, on ${describePlacement(placement)}` : status, ...paths, ...describeNotes(notes)].join('\n');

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
}
