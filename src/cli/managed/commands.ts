import type { Command } from 'commander';
import type { ImportStatus } from '@/domain/observed';
import { connect } from '../client';
import { type CommonOptions, commonOptions } from '../command';
import { print } from '../output';
import { describeOwnerLink, givenServeOptions, withServeOptions } from '../serve';
import { refuseInsideAgent, withManageLock } from './lock';
import type { ServerStatus } from './server';

const stateText: Record<ServerStatus['state'], string> = {
  running: 'Taskproof is running',
  stopped: 'Taskproof is not running. "taskproof start" starts it.',
  unresponsive: 'The server does not answer. "taskproof repair" restarts it.',
  stale: 'Taskproof is not running, and its recorded pid is now another process’s. Run "taskproof repair".',
};

export const describeServer = ({ state, url, pid, dataDir, ownerLink }: ServerStatus) =>
  [
    url ? `${stateText[state]} at ${url} (${pid ? `pid ${pid}` : 'in the foreground'}).` : stateText[state],
    `Data folder: ${dataDir}`,
    ownerLink && describeOwnerLink(ownerLink),
  ]
    .filter(Boolean)
    .join('\n');

export function onboardingOf({ onboarding }: ImportStatus) {
  if (!onboarding) return null;
  const { firstTask } = onboarding;
  const message = firstTask
    ? `First task: ${firstTask.title} (${firstTask.id})`
    : 'Now waiting for the first task. Start a new session in your agent: it loads hooks only when it starts.';
  return { firstTask, message };
}

async function fullStatus(options: CommonOptions, server: ServerStatus) {
  const usage = server.running ? await connect(options, (api) => api.usage.status.query()) : null;
  return { ...server, usage, onboarding: usage && onboardingOf(usage) };
}

const describeStatus = (status: Awaited<ReturnType<typeof fullStatus>>) =>
  [
    describeServer(status),
    status.usage &&
      (status.usage.isOn
        ? `Logs are being read. Sessions: ${status.usage.sessions.toLocaleString('en')}.`
        : 'No logs are being read. Run "taskproof onboard" in a repository, or "taskproof usage import".'),
    status.onboarding?.message,
  ]
    .filter(Boolean)
    .join('\n');

// Each command imports its code only when it runs, so that other commands, and every hook, start faster.
export function addManagedCommands(program: Command) {
  withServeOptions(program.command('start'))
    .description('start the server in the background, with the options that it last had')
    .action(async (_options, command: Command) => {
      const options = commonOptions(command);
      const { startManaged } = await import('./server');
      const status = await withManageLock(options.dataDir, () =>
        startManaged(options.dataDir, givenServeOptions(command)),
      );
      print(options, status, describeServer);
    });

  program
    .command('status')
    .description('show whether the server runs, and how far onboarding is')
    .action(async (_options, command: Command) => {
      refuseInsideAgent();
      const options = commonOptions(command);
      const { serverStatus } = await import('./server');
      print(options, await fullStatus(options, await serverStatus(options.dataDir)), describeStatus);
    });

  program
    .command('stop')
    .description('stop the background server')
    .action(async (_options, command: Command) => {
      const options = commonOptions(command);
      const { stopManaged } = await import('./server');
      print(
        options,
        await withManageLock(options.dataDir, () => stopManaged(options.dataDir)),
        () => 'Taskproof is stopped.',
      );
    });

  withServeOptions(program.command('repair'))
    .description('restart a server that is gone or hangs, and renew what onboarding configured')
    .action(async (_options, command: Command) => {
      const options = commonOptions(command);
      const [{ repairManaged }, { renewAll, describeChanges }] = await Promise.all([
        import('./server'),
        import('../onboard/configure'),
      ]);
      const repaired = await withManageLock(options.dataDir, async () => ({
        ...(await repairManaged(options.dataDir, givenServeOptions(command))),
        changes: await renewAll(options),
      }));
      print(options, repaired, ({ changes }) => describeChanges(changes) + describeServer(repaired));
    });
}
