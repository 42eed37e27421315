import { installation } from '@/common/installation';
import { addAccountCommands } from './account';
import { addAgentCommands } from './agent';
import { addBackupCommands } from './backup';
import { addCapacityCommands } from './capacity';
import { addChatCommands } from './chat';
import { TaskproofCommand } from './command';
import { addControlCommands } from './control';
import { addForgeCommands } from './forge';
import { addIssueCommands } from './issue';
import { addManagedCommands } from './managed/commands';
import { addMcpCommand } from './mcp';
import { addOnboardCommand } from './onboard/command';
import { addHookCommand } from './onboard/hook';
import { addProjectCommands } from './project';
import { addProofCommands } from './proof';
import { addRaceCommands } from './race';
import { addRepositoryCommand } from './repository';
import { addReviewCommands } from './review';
import { addRunnerCommand } from './runner';
import { addRunnersCommands } from './runners';
import { addSandboxCommands } from './sandbox';
import { addSearchCommand } from './search';
import { addServeCommand } from './serve';
import { addTaskCommands } from './task';
import { addTeamCommands } from './team';
import { addUsageCommands } from './usage';
import { addLimitCommands } from './usage-limits';
import { addWorkflowCommands } from './workflow';
import { addWorkspaceCommands } from './workspace';

/** In the order that the help lists them. */
const commandGroups = [
  addOnboardCommand,
  addManagedCommands,
  addServeCommand,
  addRunnerCommand,
  addRunnersCommands,
  addAgentCommands,
  addTeamCommands,
  addProjectCommands,
  addAccountCommands,
  addTaskCommands,
  addRaceCommands,
  addIssueCommands,
  addChatCommands,
  addSearchCommand,
  addLimitCommands,
  addWorkspaceCommands,
  addSandboxCommands,
  addCapacityCommands,
  addForgeCommands,
  addRepositoryCommand,
  addProofCommands,
  addReviewCommands,
  addControlCommands,
  addUsageCommands,
  addHookCommand,
  addMcpCommand,
  addWorkflowCommands,
  addBackupCommands,
];

export function createProgram() {
  const program = new TaskproofCommand('taskproof')
    .description('Hand tasks to coding agents and follow them live.')
    .version(installation.version)
    .exitOverride()
    .configureOutput({ outputError() {} });
  for (const add of commandGroups) add(program);
  return program;
}
