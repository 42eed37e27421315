import { mkdir, rm } from 'node:fs/promises';
import { type Logger, pino } from 'pino';
import type { Clock } from '@/common/clock';
import type { Environment } from '@/common/environment';
import { installation } from '@/common/installation';
import { createAccounts } from './accounts/local-accounts';
import { createBranches } from './branches/local-branches';
import { createCapacity } from './capacity/local-capacity';
import { CheckoutMaker } from './checkouts/checkout-maker';
import { createCheckouts } from './checkouts/local-checkouts';
import { sparingOwnCheckouts } from './checkouts/own-checkout';
import { recoverScratch } from './checkouts/scratch';
import { LocalCleanCheckouts } from './clean/local-clean-checkouts';
import type { HostContext, RemoteRepositories } from './context';
import { createDelivery } from './delivery/local-delivery';
import { createAttachments } from './files/attachments';
import { createFiles } from './files/local-files';
import type { Host, ProcessRecords, SandboxPolicy } from './host';
import { Layout } from './layout';
import { GATEWAY_URL } from './network/address';
import { dialLoopback, findFreePort } from './network/loopback';
import { runCommand } from './process/run-command';
import { Supervisor } from './process/supervisor';
import { createRemotes } from './remotes/local-remotes';
import { createRepositories } from './repositories/local-repositories';
import { SandboxPlanner } from './sandbox/sandbox-plan';
import { Sandboxes } from './sandbox/sandboxes';
import { createTrees } from './trees/local-trees';
import { type CallElsewhere, Workers } from './worker/workers';

export interface LocalHostDeps {
  dataFolder: string;
  env: Environment;
  clock: Clock;
  logger: Logger;
  records: ProcessRecords;
  policy: SandboxPolicy;
}

/** How the server's host reaches the workspaces that are not on its machine. */
interface Elsewhere {
  callWorker: CallElsewhere;
  run: Host['run'];
  repositories: RemoteRepositories;
}

export type LocalHost = ReturnType<typeof createLocalHost>;

/** Ends what a killed server left running, without starting a host. */
export const endLeftoverProcesses = (records: ProcessRecords) =>
  new Supervisor(records, '/', pino(process.stderr)).recover();

/** The machine that this process runs on: the server's, or a runner's. Call `recover` before anything else. */
export function createLocalHost(deps: LocalHostDeps, elsewhere?: Elsewhere) {
  const { dataFolder, env, clock, logger, records, policy } = deps;
  const layout = new Layout(dataFolder);
  const supervisor = new Supervisor(records, dataFolder, logger);
  const workers: Workers = new Workers(env, (...program) => sandboxes.confineWorker(...program), elsewhere?.callWorker);
  const planner = new SandboxPlanner(layout, policy, env, workers.unconfined.findBorrowedFolders);
  const sandboxes = new Sandboxes({ layout, policy, planner, supervisor, env });

  const launch: Host['launch'] = (program) =>
    program.workspace?.sandboxed ? sandboxes.launch(program, program.workspace) : supervisor.launch(program);
  const run: Host['run'] = (command) =>
    elsewhere && command.workspace?.placement ? elsewhere.run(command) : runCommand(launch, clock, command);
  const context: HostContext = { layout, workers, sandboxes, run, env, remote: elsewhere?.repositories };
  const maker = new CheckoutMaker(context);
  const clean = new LocalCleanCheckouts(context, maker, clock);
  let removingLeftovers: Promise<void> | undefined;

  const host: Omit<Host, 'runners'> = {
    launch,
    run,
    async serve(given) {
      const port = await findFreePort();
      const program = { ...given, env: { ...given.env, PORT: String(port) } };
      if (program.workspace?.sandboxed) return sandboxes.serve(program, program.workspace, port);
      return { ...(await supervisor.launch(program)), port, connect: () => dialLoopback(port) };
    },
    terminal: (program, onOutput) =>
      program.workspace?.sandboxed
        ? sandboxes.terminal(program, program.workspace, onOutput)
        : supervisor.launchTerminal(program, onOutput),
    async fetch(workspace, url, signal) {
      if (workspace.sandboxed) return sandboxes.fetch(workspace, url, signal);
      const { status, body } = await fetch(url, { redirect: 'manual', signal });
      return { status, body: body ?? [] };
    },
    serverUrlIn: (workspace, serverUrl) => (workspace.sandboxed ? GATEWAY_URL : serverUrl),
    cliIn: () => [process.execPath, installation.program],
    sandboxProblem: () => sandboxes.problem(),
    checkSandboxMount: (typed) => planner.checkMount(typed),
    checkSandboxInPlace: (folder) => planner.requireInPlace(folder),

    checkouts: sparingOwnCheckouts(createCheckouts(context, maker)),
    clean,
    files: createFiles(context),
    attachments: createAttachments(layout),
    trees: createTrees(context),
    delivery: createDelivery(context),
    branches: createBranches(context),
    repositories: createRepositories(context),
    remotes: createRemotes(context, clock),
    accounts: createAccounts(context),
    capacity: createCapacity(context),

    async recover() {
      await supervisor.recover();
      await rm(layout.temporary, { recursive: true, force: true });
      await mkdir(layout.temporary, { mode: 0o700 });
      await planner.writeGeneratedSettings();
      const removeOldScratch = await recoverScratch(context);
      const removeOldSetUps = await clean.recover();
      // Each may hold a whole node_modules, so the server starts without waiting.
      removingLeftovers = removeOldScratch()
        .then(removeOldSetUps)
        .catch((error) => logger.warn({ err: error }, 'A folder of an earlier start could not be removed'));
    },
    endProcesses: () => supervisor.close(),
    async close() {
      await removingLeftovers;
      await clean.close();
      await workers.close();
      await sandboxes.close();
    },
  };
  return { host, context, maker, clean };
}
