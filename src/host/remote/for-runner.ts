// What a runner is sent in place of the server's own references: its paths, and nothing that it has no use for.
import { childEnvironment, type Environment } from '@/common/environment';
import { installation } from '@/common/installation';
import type { CheckoutRef, Launch, MadeCheckoutRef, WorkspaceRef } from '../host';
import { Layout } from '../layout';
import type { RunnerFacts } from '../link/handshake';
import { GATEWAY_URL } from '../network/address';

/** Besides what every child gets, these name files of the server's, or may hold its credentials for git. */
const OF_THE_SERVER = [
  ...['GIT_CONFIG_*', 'GIT_SSH*', 'GIT_SSL_*', 'GNUPGHOME'],
  ...['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'GEMINI_CLI_HOME', 'GOOGLE_APPLICATION_CREDENTIALS'],
];

export const mirrorOf = ({ placement }: WorkspaceRef, repository: string) =>
  new Layout(placement?.folder ?? '').mirrorOf(repository);

/** A container is its workspace's sandbox, and could start no other inside. */
const usesBubblewrap = ({ sandboxed, placement }: WorkspaceRef) => sandboxed && placement?.kind !== 'container';

export const workspaceForRunner = (workspace: WorkspaceRef): WorkspaceRef => ({
  ...workspace,
  sandboxed: usesBubblewrap(workspace),
  repositories: workspace.repositories.map((repository) => mirrorOf(workspace, repository)),
});

export function checkoutForRunner(checkout: CheckoutRef): CheckoutRef {
  const { workspace, repository, path, name, branch, baseRef, copyPatterns, submodules, setupCommand } = checkout;
  return {
    workspace: workspaceForRunner(workspace),
    repository: mirrorOf(workspace, repository),
    path,
    name,
    branch,
    baseRef,
    copyPatterns,
    submodules,
    setupCommand,
    variables: checkout.variables,
  };
}

export function madeCheckoutForRunner(checkout: MadeCheckoutRef): MadeCheckoutRef {
  const { gitDir, baseCommit, forkCommit } = checkout;
  return { ...checkoutForRunner(checkout), variables: [], gitDir, baseCommit, forkCommit };
}

export const serverUrlOn = (workspace: WorkspaceRef, { serverUrl }: RunnerFacts) =>
  usesBubblewrap(workspace) ? GATEWAY_URL : serverUrl;

/** Node and Taskproof's own programs lie elsewhere there. */
export function wordForRunner(word: string, facts: RunnerFacts) {
  if (word === process.execPath) return facts.node;
  return word.startsWith(`${installation.root}/dist/`)
    ? facts.installation + word.slice(installation.root.length)
    : word;
}

export function launchForRunner(launch: Launch, workspace: WorkspaceRef, facts: RunnerFacts, serverEnv: Environment) {
  const { projectId, purpose, cwd, tools, agentKind } = launch;
  const ofServer = childEnvironment(serverEnv, OF_THE_SERVER);
  // One that differs from the server's was set for the repository, on purpose.
  const env = Object.entries(launch.env).filter(([name, value]) => value !== ofServer[name]);
  return {
    projectId,
    workspace: workspaceForRunner(workspace),
    purpose,
    argv: launch.argv.map((word) => wordForRunner(word, facts)),
    cwd,
    env: Object.fromEntries(env),
    // They may hold keys, which stay out of a sandbox.
    variableNames: workspace.sandboxed ? [] : launch.variableNames,
    tools: tools && { url: facts.serverUrl, token: tools.token },
    ...(usesBubblewrap(workspace) && { agentKind, providerKeys: launch.providerKeys }),
  } satisfies Launch;
}
