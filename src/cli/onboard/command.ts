import type { Command } from 'commander';
import { connect } from '../client';
import { commonOptions } from '../command';
import { importLogs } from '../import-logs';
import { describeServer, onboardingOf } from '../managed/commands';
import { withManageLock } from '../managed/lock';
import { print } from '../output';
import { givenServeOptions, withServeOptions } from '../serve';
import { describeImport } from '../usage-output';

export function addOnboardCommand(program: Command) {
  withServeOptions(program.command('onboard'))
    .description('register this repository, connect the agents found here, import their logs and start the server')
    .option('--undo', 'take out what onboarding added to the agents’ configuration')
    .action(async ({ undo }: { undo?: boolean }, command: Command) => {
      const options = commonOptions(command);
      const { dataDir } = options;
      const [{ locateRepository }, { startManaged }, { configure, describeChanges, undoConfigure }] = await Promise.all(
        [import('@/host/repositories/folders'), import('../managed/server'), import('./configure')],
      );
      const { root: repository } = await locateRepository(process.cwd());

      if (undo) {
        const changes = await withManageLock(dataDir, () => undoConfigure(repository, options));
        const outcome =
          changes.length > 0
            ? 'What was imported stays. "taskproof usage off" stops reading logs.'
            : 'There is nothing to undo.';
        return print(options, { repository, changes }, () => describeChanges(changes) + outcome);
      }

      // The server first: if it cannot start, nothing in the repository has changed.
      const server = await withManageLock(dataDir, () => startManaged(dataDir, givenServeOptions(command)));
      const usage = await connect(options, async (api) => {
        await api.project.saveRepository.mutate({ path: repository });
        return importLogs(api, { isOnboarding: true });
      });
      const changes = await withManageLock(dataDir, () => configure(repository, options));
      const onboarding = onboardingOf(usage);
      print(options, { ...server, repository, changes, usage, onboarding }, () =>
        [
          `Registered ${repository}.\n`,
          describeChanges(changes) + describeImport(usage),
          `\n${describeServer(server)}`,
          onboarding?.message,
          changes.length > 0 ? '"taskproof onboard --undo" takes the changes above out again.' : '',
        ]
          .join('\n')
          .trimEnd(),
      );
    });
}
