import { once } from 'node:events';
import { Command, InvalidArgumentError, Option } from 'commander';
import { systemClock, within } from '@/common/clock';
import { AppError } from '@/domain/error';
import { commonOptions } from './command';
import { adoptToolchain, maxAgentsOption, maxJobsOption, SHUTDOWN_MS, untilStopRequested } from './long-running';
import { count, origin } from './option-values';
import { print } from './output';

interface ServeOptions {
  port: number;
  host: string;
  publicUrl?: URL;
  previewUrl?: URL;
  idleMinutes: number;
}

function port(value: string) {
  if (/^\d+$/.test(value) && Number(value) <= 65_535) return Number(value);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

function minutes(value: string) {
  if (Number(value) > 0 && Number(value) <= 10_080) return Number(value);
  throw new InvalidArgumentError('Give a number of minutes above 0, and at most 10080.');
}

function wildcardOrigin(value: string) {
  const url = /^https?:\/\/\*\.[^*@]+$/i.test(value) && URL.canParse(value) ? new URL(value) : null;
  if (url?.pathname === '/') return url;
  throw new InvalidArgumentError('Give an address whose host begins with "*.", such as https://*.preview.example.com.');
}

export const withServeOptions = (command: Command) =>
  command
    .option('--port <n>', 'the port; 0 picks a free one', port, 8765)
    .option('--host <host>', 'the address to listen on', '127.0.0.1')
    .option('--public-url <url>', 'the address that browsers use, if it has a host name', origin)
    .option('--preview-url <url>', 'a wildcard address for previews (default: a port for each)', wildcardOrigin)
    .option('--idle-minutes <n>', 'how long an idle agent or preview keeps running', minutes, 15)
    .addOption(maxAgentsOption())
    .addOption(maxJobsOption())
    .option('--max-runs <n>', 'scheduled runs at a time (default: 4)', count)
    .option('--max-node-sessions <n>', 'their nodes’ sessions at a time (default: 8)', count)
    .option('--max-schedules <n>', 'schedules with slots left (default: 1000)', count)
    .addOption(
      new Option('--containers <engine>', 'where workspaces’ containers run').choices(['docker', 'kubernetes']),
    )
    .option('--runner-url <url>', 'the address at which containers reach the server (default: --public-url)', origin)
    .option('--container-network <name>', 'Docker’s network for the containers')
    .option('--kubernetes-namespace <name>', 'the namespace of the Pods (default: the server’s own)')
    .option('--storage-class <name>', 'the storage class of the Pods’ volumes')
    .option('--volume-gigabytes <n>', 'the size of each Pod’s volume', count);

/** The options that were typed, by flag, to be passed on to `serve`. */
export const givenServeOptions = (command: Command) =>
  Object.fromEntries(
    withServeOptions(new Command())
      .options.filter((option) => command.getOptionValueSource(option.attributeName()) === 'cli')
      .map((option) => [`--${option.name()}`, `${command.getOptionValue(option.attributeName())}`]),
  );

export const describeOwnerLink = (ownerLink: string) =>
  `\nOpen this link to create the owner’s account. It works once:\n\n  ${ownerLink}\n`;

export function addServeCommand(program: Command) {
  withServeOptions(program.command('serve'))
    .description('run the server in the foreground')
    .action(async (options: ServeOptions, command: Command) => {
      const common = commonOptions(command);
      // Loaded here, so that the other commands start without it.
      const [{ startServer }] = await Promise.all([import('@/server/main'), adoptToolchain()]);
      const { url, ownerLink, close, fatal } = await startServer({
        ...options,
        dataDir: common.dataDir,
        env: process.env,
      });
      const stopRequested = untilStopRequested();
      print(common, { url, ownerLink }, () =>
        [`Taskproof is running at ${options.publicUrl?.origin ?? url}`, ownerLink && describeOwnerLink(ownerLink)]
          .filter(Boolean)
          .join('\n'),
      );
      if (!fatal.aborted) await Promise.race([stopRequested, once(fatal, 'abort')]);
      const isClosed = await within(
        systemClock,
        SHUTDOWN_MS,
        close().then(() => true),
        () => false,
      );
      // Anything stuck would keep the process alive. An error thrown below is printed before this exit runs.
      setImmediate(() => process.exit());
      fatal.throwIfAborted();
      if (!isClosed)
        throw new AppError(
          'unavailable',
          `The server did not close within ${SHUTDOWN_MS / 1000} seconds. The next start tidies up.`,
        );
    });
}
