#!/usr/bin/env node
import { CommanderError } from 'commander';
import { AppError, messageOf } from '@/domain/error';
import { installation } from '@/server/installation';
import { addAgentCommands } from './agent';
import { addBackupCommands } from './backup';
import { addChatCommands } from './chat';
import { TaskproofCommand } from './command';
import { addControlCommands } from './control';
import { addManagedCommands } from './managed/commands';
import { addMcpCommand } from './mcp';
import { addOnboardCommand } from './onboard/command';
import { addHookCommand } from './onboard/hook';
import { printable } from './output';
import { addProofCommands } from './proof';
import { addServeCommand } from './serve';
import { addTaskCommands } from './task';
import { addTeamCommands } from './team';
import { addUsageCommands } from './usage';
import { addWorkflowCommands } from './workflow';
import { addWorkspaceCommands } from './workspace';

const program = new TaskproofCommand('taskproof')
  .description('Hand tasks to coding agents and follow them live.')
  .version(installation.version)
  .exitOverride()
  .configureOutput({ outputError() {} });

for (const add of [
  addOnboardCommand,
  addManagedCommands,
  addServeCommand,
  addAgentCommands,
  addTeamCommands,
  addTaskCommands,
  addChatCommands,
  addWorkspaceCommands,
  addProofCommands,
  addControlCommands,
  addUsageCommands,
  addHookCommand,
  addMcpCommand,
  addWorkflowCommands,
  addBackupCommands,
])
  add(program);

function asFailure(thrown: unknown) {
  if (thrown instanceof AppError) return thrown;
  if (!(thrown instanceof CommanderError)) return new AppError('internal', messageOf(thrown));
  if (thrown.exitCode === 0) return null;
  const cause = thrown.code === 'commander.help' ? 'name a command' : thrown.message.replace(/^error: /, '');
  return new AppError('validation', `${cause} (see --help)`);
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => process.exit());

await program.parseAsync().catch((thrown) => {
  const failure = asFailure(thrown);
  if (!failure) return;
  const { code, message } = failure;
  // Read from argv, because parsing may be the very thing that failed.
  if (process.argv.includes('--json')) console.log(JSON.stringify({ error: { code, message } }));
  else console.error(`taskproof: ${printable(message)}`);
  process.exitCode = 1;
});
