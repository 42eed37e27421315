import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { systemClock, within } from '@/common/clock';
import { AppError } from '@/domain/error';
import { CONTAINER_DATA_FOLDER, RUNNER_SERVER_VARIABLE, RUNNER_TOKEN_VARIABLE } from '@/domain/runner';
import { commonOptions } from './command';
import { adoptToolchain, maxAgentsOption, maxJobsOption, SHUTDOWN_MS, untilStopRequested } from './long-running';
import { origin } from './option-values';

interface RunnerFlags {
  server: URL;
  container?: boolean;
  maxAgents?: number;
  maxJobs?: number;
}

/** From the environment alone, since a command line is visible to everyone on the machine. */
function takeToken() {
  const token = process.env[RUNNER_TOKEN_VARIABLE]?.trim();
  delete process.env[RUNNER_TOKEN_VARIABLE];
  if (token && /^[\w-]+$/.test(token)) return token;
  throw new AppError(
    'validation',
    `Set ${RUNNER_TOKEN_VARIABLE} to the token that Settings, Runners gave, or "taskproof runners add NAME".`,
  );
}

function dataDirOf(command: Command, isContainer: boolean) {
  if (isContainer) return CONTAINER_DATA_FOLDER;
  // Not the server's default, so that both can run on one machine.
  return command.optsWithGlobals().dataDir ? commonOptions(command).dataDir : join(homedir(), '.taskproof-runner');
}

export function addRunnerCommand(program: Command) {
  program
    .command('runner')
    .description('do a server’s work on this machine (data folder: ~/.taskproof-runner)')
    .addOption(
      new Option('--server <url>', 'the server’s address')
        .env(RUNNER_SERVER_VARIABLE)
        .argParser(origin)
        .makeOptionMandatory(),
    )
    .addOption(maxAgentsOption())
    .addOption(maxJobsOption())
    .addOption(new Option('--container', 'it was started by the server, for one workspace').hideHelp())
    .addHelpText('after', `\nIts token is read from ${RUNNER_TOKEN_VARIABLE}.`)
    .action(async ({ server, container: isContainer = false, ...slots }: RunnerFlags, command: Command) => {
      const token = takeToken();
      const [{ startRunner }, { lockDataFolder }, { pino }] = await Promise.all([
        import('@/host/runner/runner'),
        import('@/server/data-folder'),
        import('pino'),
        // A container's home is empty at first, and its agent can write the profile there.
        isContainer ? mkdir(homedir(), { recursive: true }) : adoptToolchain(),
      ]);
      const folder = await lockDataFolder(dataDirOf(command, isContainer));
      const runner = await startRunner({
        ...slots,
        serverUrl: server.origin,
        token,
        dataFolder: folder.root,
        isContainer,
        env: process.env,
        clock: systemClock,
        logger: pino(process.stderr.on('error', () => {})),
      });
      try {
        await Promise.race([runner.stopped, untilStopRequested()]);
        await within(systemClock, SHUTDOWN_MS, runner.close(), () => {});
      } finally {
        // Anything stuck would keep the process alive. The delay lets a failure print, and the last message go out.
        setTimeout(() => process.exit(), 100);
      }
    });
}
