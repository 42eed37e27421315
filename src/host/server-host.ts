import { RunnerUnavailable } from '@/domain/runner-failure';
import type { Host, Launch, WorkspaceRef } from './host';
import { createLocalHost, type LocalHostDeps } from './local-host';
import { serverUrlOn, wordForRunner, workspaceForRunner } from './remote/for-runner';
import { LentRepositories } from './remote/lent-repositories';
import { createRemoteCheckouts } from './remote/remote-checkouts';
import { RemoteCleanCheckouts } from './remote/remote-clean-checkouts';
import { createRemoteFiles } from './remote/remote-files';
import { RemotePrograms } from './remote/remote-programs';
import { RunnerPool, type RunnerPoolDeps } from './remote/runner-pool';

const isPlaced = <Program extends Launch>(launch: Program): launch is Program & { workspace: WorkspaceRef } =>
  launch.workspace?.placement !== undefined;

/**
 * The host that the server uses: its own machine, and for a workspace with a placement, that runner. The real
 * repositories are always here, so judging, merging and pushing work are too. Call `recover` before anything else.
 */
export function createServerHost(deps: LocalHostDeps & RunnerPoolDeps): Host {
  const runners = new RunnerPool(deps);
  const programs = new RemotePrograms(runners, deps);
  const repositories: LentRepositories = new LentRepositories(runners, () => context);
  const { host: local, context } = createLocalHost(deps, {
    async callWorker(workspace, operation, args) {
      const connection = await runners.connectionTo(workspace);
      return connection.start('worker', { workspace: workspaceForRunner(workspace), operation, args }).result;
    },
    run: (command) => (isPlaced(command) ? programs.run(command) : local.run(command)),
    repositories,
  });
  const remoteCheckouts = createRemoteCheckouts(context, runners, repositories);
  const remoteClean = new RemoteCleanCheckouts(runners, repositories);
  const remoteFiles = createRemoteFiles(context, runners);
  const checkoutsOf = ({ placement }: WorkspaceRef) => (placement ? remoteCheckouts : local.checkouts);

  function factsOf({ placement }: WorkspaceRef) {
    const connection = placement && runners.presentConnection(placement);
    if (placement && !connection) throw new RunnerUnavailable(runners.whyUnusable(placement) ?? 'container_failed');
    return connection?.facts;
  }

  return {
    ...local,
    runners,
    launch: (launch) => (isPlaced(launch) ? programs.launch(launch) : local.launch(launch)),
    serve: (launch) => (isPlaced(launch) ? programs.serve(launch) : local.serve(launch)),
    terminal: (launch, onOutput) =>
      isPlaced(launch) ? programs.terminal(launch, onOutput) : local.terminal(launch, onOutput),
    fetch: (workspace, ...rest) => (workspace.placement ? programs : local).fetch(workspace, ...rest),
    serverUrlIn(workspace, serverUrl) {
      const facts = factsOf(workspace);
      return facts ? serverUrlOn(workspace, facts) : local.serverUrlIn(workspace, serverUrl);
    },
    cliIn(workspace) {
      const facts = factsOf(workspace);
      return local.cliIn(workspace).map((word) => (facts ? wordForRunner(word, facts) : word));
    },

    checkouts: {
      ...local.checkouts,
      inspect: (checkout) => checkoutsOf(checkout.workspace).inspect(checkout),
      make: (checkout, ...rest) => checkoutsOf(checkout.workspace).make(checkout, ...rest),
      save: (checkout, options) => checkoutsOf(checkout.workspace).save(checkout, options),
      dropSavedCopies: (checkout) => checkoutsOf(checkout.workspace).dropSavedCopies(checkout),
      moveAside: (checkout, record) => checkoutsOf(checkout.workspace).moveAside(checkout, record),
      stow: (workspace, checkouts) => checkoutsOf(workspace).stow(workspace, checkouts),
      remove: (workspace, checkouts) => checkoutsOf(workspace).remove(workspace, checkouts),
    },
    clean: {
      async recipeOf(original, checkouts) {
        const recipe = await local.clean.recipeOf(original, checkouts);
        return original.placement ? remoteClean.recipeOn(original, recipe) : recipe;
      },
      lend: (request, work) => (request.original.placement ? remoteClean : local.clean).lend(request, work),
      measure: (projectId) => local.clean.measure(projectId),
      overlay: (folder, files) => local.clean.overlay(folder, files),
    },
    files: {
      ...local.files,
      watch: (checkout, onChange) =>
        (checkout.workspace.placement ? remoteFiles : local.files).watch(checkout, onChange),
    },
    attachments: {
      ...local.attachments,
      put: (workspace, file) => (workspace.placement ? remoteFiles : local.attachments).put(workspace, file),
      share: (workspace, file) => (workspace.placement ? remoteFiles : local.attachments).share(workspace, file),
    },
    accounts: {
      ...local.accounts,
      async collectLogs(workspaces) {
        const unfetched = await remoteFiles.fetchLogsOf(workspaces);
        const { homes, problems } = await local.accounts.collectLogs(workspaces);
        return { homes, problems: [...unfetched, ...problems] };
      },
    },
    capacity: {
      ...local.capacity,
      measureWorkspace: (workspace) => (workspace.placement ? remoteFiles : local.capacity).measureWorkspace(workspace),
    },

    async recover() {
      await local.recover();
      // An engine that is away must not keep the server from starting.
      void runners.workspaceContainers.tidy();
    },
    async close() {
      await runners.close();
      await local.close();
    },
  };
}
