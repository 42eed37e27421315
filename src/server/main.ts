import { type Logger, pino, stdSerializers } from 'pino';
import { type Clock, systemClock } from '@/common/clock';
import type { Environment } from '@/common/environment';
import { AppError } from '@/domain/error';
import { type ContainerEngineKind, RUNNER_PATH } from '@/domain/runner';
import type { EngineOptions } from '@/host/containers/engine';
import { createApp } from './api/http/app';
import { Listener, listenerOf } from './api/listener';
import { RequestGuard } from './api/request-guard';
import { createSockets } from './api/sockets';
import { upgrade } from './backup/backup';
import { type DataFolder, lockDataFolder } from './data-folder';
import { openDatabase } from './db/database';
import { withoutQuery } from './db/failure';
import { recoverHost } from './recovery';
import { createServices } from './services';
import { storeMissingStatuses } from './tasks/stored-status';
import { ensureDefaultProject } from './team/projects';

export interface ServerOptions extends Omit<EngineOptions, 'serverId' | 'env' | 'clock'> {
  dataDir: string;
  host: string;
  port: number;
  publicUrl?: URL;
  previewUrl?: URL;
  idleMinutes: number;
  maxAgents?: number;
  maxJobs?: number;
  maxRuns?: number;
  maxNodeSessions?: number;
  maxSchedules?: number;
  containers?: ContainerEngineKind;
  runnerUrl?: URL;
  env: Environment;
  clock?: Clock;
  logger?: Logger;
}

/** A log that cannot be written, as on a full disk, must not end the server. */
const createLogger = () =>
  pino(
    { serializers: { err: (error) => stdSerializers.err(withoutQuery(error) as Error) } },
    process.stderr.on('error', () => {}),
  );

async function containerSetupOf(options: ServerOptions, folder: DataFolder) {
  const { containers: engine, runnerUrl = options.publicUrl, env } = options;
  if (!engine) return undefined;
  if (!runnerUrl) {
    throw new AppError(
      'validation',
      'With --containers, give --runner-url: the address at which they reach this server.',
    );
  }
  const { containerNetwork, kubernetesNamespace, storageClass, volumeGigabytes } = options;
  const engineOptions = { containerNetwork, kubernetesNamespace, storageClass, volumeGigabytes, env };
  return { ...engineOptions, engine, serverUrl: runnerUrl.origin, serverId: await folder.readServerId() };
}

export async function startServer(options: ServerOptions) {
  const { host, publicUrl, env, clock = systemClock, logger = createLogger() } = options;
  /** Aborted, with the cause, if the server must not go on. */
  const fatal = new AbortController();
  const closers: (() => unknown)[] = [];
  const close = async () => {
    // One part that fails to close must not leave the agents running.
    for (const closeOne of closers.splice(0).reverse()) {
      try {
        await closeOne();
      } catch (error) {
        logger.error({ err: error }, 'A part of the server did not close cleanly');
      }
    }
  };

  try {
    const folder = await lockDataFolder(options.dataDir);
    closers.push(folder.release);
    const containers = await containerSetupOf(options, folder);
    // Before the database, so that a taken port is reported at once. Requests wait until all is ready.
    const listener = await Listener.bind(host, options.port);
    closers.push(() => listener.close());
    const database = await openDatabase({ url: env.DATABASE_URL, folder: folder.database }, (error) =>
      fatal.abort(error),
    );
    closers.push(database.close);
    await folder.saveDatabaseLocation(database.location);
    const backup = await upgrade(database.client, folder.backups);
    if (backup) logger.info({ backup }, 'The database was backed up, and then upgraded');

    const { url } = listener;
    const services = createServices({
      db: database.db,
      isEmbedded: database.location === null,
      folder,
      clock,
      logger,
      env,
      address: { url, host, publicUrl },
      previewUrl: options.previewUrl,
      maxAgents: options.maxAgents,
      maxJobs: options.maxJobs,
      containers,
      runLimits: {
        activeRuns: options.maxRuns ?? 4,
        nodeSessions: options.maxNodeSessions ?? 8,
        liveSchedules: options.maxSchedules ?? 1000,
      },
      idleMs: options.idleMinutes * 60_000,
    });
    const { log, workspaces, runtimes, accounts, authenticator } = services;
    // Together: an agent that is starting may be waiting for its workspace's set-up.
    closers.push(
      () => services.host.close(),
      () => Promise.all([services.runnerGate.drain(), services.lostRunners.drain()]),
      () => workspaces.queue.drain(),
      () => services.host.endProcesses(),
      () => Promise.all([runtimes.close(), services.prover.close(), services.control.close(), workspaces.close()]),
    );
    // Closed before the agents are, whose end is then no news.
    closers.push(() => Promise.all([services.taskNotifier.close(), services.raceAdvancer.close()]));
    await log.commit(ensureDefaultProject);
    await storeMissingStatuses(log);
    await services.taskNotifier.recover();
    const guard = new RequestGuard(host, publicUrl, options.runnerUrl);
    const sockets = createSockets(services, guard);
    // Recovery may need a runner.
    listener.takeUpgrades(RUNNER_PATH, sockets.upgrade);
    await recoverHost(services);
    await services.queuePublisher.start();
    closers.push(() => services.queuePublisher.close());
    services.scheduler.start();
    closers.push(() => services.scheduler.close());
    services.limitTimer.start();
    closers.push(() => services.limitTimer.close());
    services.autoArchive.sweeps.start();
    closers.push(() => services.autoArchive.sweeps.close());
    services.uploadSweeps.start();
    closers.push(() => services.uploadSweeps.close());
    services.diskFreeing.sweeps.start();
    closers.push(() => services.diskFreeing.sweeps.close());

    const { forges, forgePoller, fetcher, repositoryCommands, branches, pullRequests, feedback, intake } = services;
    // Together: each may be waiting for a forge that hangs, or for one of the others.
    const remoteWork = [forges, forgePoller, fetcher, repositoryCommands, branches, pullRequests, feedback, intake];
    closers.push(() => Promise.all(remoteWork.map((part) => part.close())));
    await branches.start();
    await pullRequests.start();
    await intake.start();
    fetcher.start();
    forgePoller.start();

    services.workflowSync.start();
    closers.push(() => services.workflowSync.close());

    services.importer.start();
    closers.push(() => services.importer.close());

    services.searchIndexer.start();
    closers.push(() => services.searchIndexer.close());

    closers.push(() => Promise.all([sockets.close(), listener.finish()]));
    // First of all, or a database or a runner that is away would keep the agents from being ended.
    closers.push(database.stopWaiting, () => services.host.runners.stopWaiting());
    const own = { respond: listenerOf(createApp(services, guard).fetch), upgrade: sockets.upgrade };
    listener.serve((request) => services.previewOrigins.handlerFor(request) ?? own);

    const claimToken = await accounts.issueClaimToken();
    await folder.announce({ url, token: authenticator.localToken });
    // In the fragment, the token reaches no proxy's log.
    const ownerLink = claimToken && new URL(`/setup#${claimToken}`, publicUrl ?? url).href;
    return { url, ownerLink, services, close, fatal: fatal.signal };
  } catch (error) {
    await close();
    throw fatal.signal.reason ?? error;
  }
}
