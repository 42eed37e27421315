import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Logger } from 'pino';
import type { Clock } from '@/common/clock';
import type { Environment } from '@/common/environment';
import { installation } from '@/common/installation';
import { digest } from '@/common/secret';
import type { RunnerFacts } from '../link/handshake';
import { createLocalHost, type LocalHost } from '../local-host';
import { Loans } from './loans';
import { createLogOperations } from './log-operations';
import { Mirrors } from './mirrors';
import { processRecordsIn } from './process-records';
import { createProgramOperations } from './program-operations';
import { policyFrom, type ServerCalls } from './server-calls';
import { ServerLink } from './server-link';
import { createWorkspaceOperations } from './workspace-operations';

export interface RunnerOptions {
  serverUrl: string;
  token: string;
  /** A real path, which the caller has locked. */
  dataFolder: string;
  /** The server started it, for one workspace. */
  isContainer: boolean;
  /** Left out, these follow from the machine's cores and memory. */
  maxAgents?: number;
  maxJobs?: number;
  env: Environment;
  clock: Clock;
  logger: Logger;
}

function createOperations(local: LocalHost, server: ServerCalls, { isContainer, env }: RunnerOptions) {
  const mirrors = new Mirrors(local.context);
  const loans = new Loans(local.clean, mirrors);
  return {
    ...createLogOperations(local.context, isContainer ? env.HOME : undefined),
    ...createProgramOperations(local, server, loans),
    ...createWorkspaceOperations(local, mirrors, loans),
  };
}

/** All that a server can ask of a runner. */
export type RunnerOperations = ReturnType<typeof createOperations>;

async function readFacts({ host }: LocalHost, options: RunnerOptions): Promise<RunnerFacts> {
  const { agents, jobs } = host.capacity.defaultSlots();
  return {
    hostname: hostname(),
    platform: `${process.platform} ${process.arch}`,
    slots: { agents: options.maxAgents ?? agents, jobs: options.maxJobs ?? jobs },
    sandboxProblem: options.isContainer ? null : await host.sandboxProblem(),
    folder: options.dataFolder,
    node: process.execPath,
    installation: installation.root,
    serverUrl: options.serverUrl,
    toolchain: digest(JSON.stringify([process.version, options.env.PATH])),
  };
}

/** Serves this machine's host to a server. `stopped` fails, with the reason, if the runner stops by itself. */
export async function startRunner(options: RunnerOptions) {
  const { token, dataFolder, isContainer, env, clock, logger } = options;
  const endStuckWork = () => local.context.workers.endAll();
  const server: ServerLink = new ServerLink({ token, clock, logger, givesUp: isContainer, endStuckWork });
  const records = processRecordsIn(join(dataFolder, 'processes'));
  const local: LocalHost = createLocalHost({ dataFolder, env, clock, logger, records, policy: policyFrom(server) });
  await local.host.recover();

  const facts = await readFacts(local, options);
  const stopped = server.serve(facts, createOperations(local, server, options)).finally(async () => {
    await local.host.endProcesses();
    await local.host.close();
  });
  return {
    stopped,
    async close() {
      server.close();
      await stopped.catch(() => {});
    },
  };
}
