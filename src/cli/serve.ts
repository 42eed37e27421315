import { once } from 'node:events';
import { Command, InvalidArgumentError } from 'commander';
import { systemClock, within } from '@/common/clock';
import { AppError, messageOf } from '@/domain/error';
import { commonOptions } from './command';
import { print } from './output';

const SHUTDOWN_MS = 20_000;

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

function count(value: string) {
  if (/^[1-9]\d{0,5}$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number above 0.');
}

function origin(value: string) {
  const url = /^https?:/i.test(value) && URL.canParse(value) ? new URL(value) : null;
  if (url?.pathname === '/') return url;
  throw new InvalidArgumentError('Give an address without a path, such as https://tasks.example.com.');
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
    .option('--max-agents <n>', 'agents at a time (default: 4 a core, and at most one a GB of memory)', count)
    .option('--max-jobs <n>', 'set-ups and checks at a time (default: one a core)', count)
    .option('--max-runs <n>', 'scheduled runs at a time (default: 4)', count)
    .option('--max-node-sessions <n>', 'their nodes’ sessions at a time (default: 8)', count)
    .option('--max-schedules <n>', 'schedules with slots left (default: 1000)', count);
/** Those that were typed, by flag, to be passed on to `serve`. */
export const givenServeOptions = (command: Command) =>
  Object.fromEntries(
    withServeOptions(new Command())
      .options.filter((option) => command.getOptionValueSource(option.attributeName()) === 'cli')
      .map((option) => [`--${option.name()}`, `${command.getOptionValue(option.attributeName())}`]),
  );

/** Into this process's own environment, so that git's hooks and filters get it too. */
async function adoptToolchain() {
  const { toolchainFromProfile } = await import('./shell-profile');
  const shell = process.env.SHELL;
  if (!shell) return;
  try {
    Object.assign(process.env, await toolchainFromProfile(process.env, shell));
  } catch (error) {
    process.stderr.write(
      `The profile of ${shell} was not read: ${messageOf(error)}. Agents and checks get only this server’s own PATH.\n`,
    );
  }
}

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
      // A write past a file-size limit then only fails. execa would take the signal as a reason to die.
      process.on('SIGXFSZ', () => {});
      // The handlers stay: under npm, one Ctrl-C arrives twice, and the second must not cut the shutdown short.
      const stopRequested = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
      print(common, { url, ownerLink }, () =>
        [
          `Taskproof is running at ${options.publicUrl?.origin ?? url}`,
          ownerLink && `\nOpen this link to create the owner’s account. It works once:\n\n  ${ownerLink}\n`,
        ]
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
      // What is stuck would keep the process alive. By the next turn of the loop, the failure has been printed.
      setImmediate(() => process.exit());
      fatal.throwIfAborted();
      if (!isClosed)
        throw new AppError(
          'unavailable',
          `The server did not close within ${SHUTDOWN_MS / 1000} seconds. The next start tidies up.`,
        );
    });
}
