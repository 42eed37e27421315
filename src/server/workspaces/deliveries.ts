import which from 'which';
import { childEnvironment, type Environment } from '@/common/environment';
import { KeyedQueue } from '@/common/keyed-queue';
import { AppError } from '@/domain/error';
import { plainVariables } from '@/domain/repository-variables';
import type { Delivery } from '@/domain/workspace';
import { git, gitEnvironment, gitIn, SCRATCH_IDENTITY, tryGit } from '@/host/git/git';
import { hookOptions } from '@/host/git/hooks';
import { readMerging } from '@/host/git/position';
import { ownerOfRemote, pushRemote, remoteBranchOf } from '@/host/git/remotes';
import { branchOfRef } from '@/host/git/repository';
import { commitState, readState, withIndexCopy } from '@/host/git/snapshot';
import type { Commands } from '@/host/process/commands';
import type { Db } from '../db/database';
import { planMerge, refuseUndeliverable } from './delivery-checks';
import type { Snapshots } from './snapshots';
import { type MadeCheckout, refuseWhileAgentWorks, type WorkspaceRequest } from './workspace-row';
import type { OpenWorkspace, Workspaces } from './workspaces';

const COMMAND_SECONDS = 10 * 60;
const NO_CREDENTIALS = /terminal prompts disabled|Authentication failed|Permission denied \(publickey/;
const CREDENTIALS_HINT =
  'Taskproof cannot ask for a password. Give the account that runs the server a git credential helper or an SSH key for this remote.';

/** What a merge would leave on one repository's base branch. */
export interface MergeResult {
  checkout: MadeCheckout;
  base: string;
  tree: string;
}

interface DeliveryDeps {
  db: Db;
  workspaces: Workspaces;
  snapshots: Snapshots;
  commands: Commands;
  /** Refuses a merge by failing. */
  guardMerge(entry: WorkspaceRequest, results: MergeResult[]): Promise<void>;
}

const delivered = ({ name }: MadeCheckout, outcome: Delivery['outcome'], detail = ''): Delivery => ({
  repository: name,
  outcome,
  detail,
});

export const didAnything = (results: Delivery[]) => results.some(({ outcome }) => outcome !== 'nothing_to_do');

/** Commit, Merge, Push and pull requests. Each reports, for every repository, what git really did. */
export class Deliveries {
  /** Merges move branches that every task of a repository shares. */
  private readonly landings = new KeyedQueue();

  constructor(private readonly deps: DeliveryDeps) {}

  commit(entry: WorkspaceRequest, message?: string) {
    return this.withSettledFiles(entry, ({ checkouts, title }) =>
      inTurn(checkouts, (checkout) => this.commitPending(checkout, entry, message ?? title)),
    );
  }

  /** Conflicts and overlaps are looked for in every repository, and every hook is run, before any branch moves. */
  merge(entry: WorkspaceRequest, message?: string) {
    return this.withSettledFiles(entry, async ({ checkouts, title }) => {
      const planned: (MergeResult & { isNeeded: boolean })[] = [];
      for (const checkout of checkouts) {
        const pending = await commitState(checkout.repository, (await readState(checkout)).state);
        planned.push({ checkout, ...(await planMerge(checkout, pending)) });
      }
      const due = planned.filter(({ isNeeded }) => isNeeded);
      if (due.length > 0) await this.deps.guardMerge(entry, planned);
      for (const { checkout } of due) {
        await this.commitPending(checkout, entry, message ?? title);
        await this.runWithHooks(checkout, 'The merge', ['hook', 'run', '--ignore-missing', 'pre-merge-commit']);
      }
      return inTurn(checkouts, (checkout) =>
        this.landings.run(checkout.repository, () =>
          this.land(checkout, entry, title, async (result) => {
            // A hook, or another merge, can change the result after it was checked.
            const others = planned.map((each) => (each.checkout === checkout ? result : each));
            if (!planned.some(({ tree }) => tree === result.tree)) await this.deps.guardMerge(entry, others);
          }),
        ),
      );
    });
  }

  /** Pushes commits only, and never by force. */
  push(entry: WorkspaceRequest) {
    return this.deps.workspaces.exclusively(entry, ({ checkouts }) =>
      inTurn(checkouts, (checkout) => this.pushBranch(checkout)),
    );
  }

  async openPullRequest(entry: WorkspaceRequest, message?: string) {
    const env = childEnvironment(this.deps.commands.env, ['GH_*', 'GITHUB_*']);
    const gh = await which('gh', { path: env.PATH, nothrow: true });
    if (!gh)
      throw new AppError(
        'unavailable',
        'GitHub’s "gh" is not installed on the server. Install it and sign in, or use Push.',
      );
    return this.withSettledFiles(entry, ({ checkouts, title }) =>
      inTurn(checkouts, async (checkout) => {
        const base = await remoteBranchOf(checkout.path, checkout.baseRef);
        if (!base) {
          throw new AppError(
            'precondition',
            `A pull request needs a branch as its base, and ${checkout.baseRef} of ${checkout.name} is none. Use Push instead.`,
          );
        }
        await this.commitPending(checkout, entry, message ?? title);
        if (await hasNoCommits(checkout)) return delivered(checkout, 'nothing_to_do');
        await this.pushBranch(checkout);
        const flags = [
          `--base=${base.branch}`,
          `--head=${await pullRequestHead(checkout, base.remote)}`,
          `--title=${title}`,
          `--body=${message ?? ''}`,
        ];
        const output = await this.run(checkout, 'The pull request', [gh, 'pr', 'create', ...flags], env);
        return delivered(checkout, 'opened', /^https?:\/\/\S+$/m.exec(output)?.[0]);
      }),
    );
  }

  private withSettledFiles(entry: WorkspaceRequest, work: (workspace: OpenWorkspace) => Promise<Delivery[]>) {
    const { db, workspaces, snapshots } = this.deps;
    return workspaces.exclusively(entry, async (workspace) => {
      await refuseWhileAgentWorks(db, workspace.id);
      for (const checkout of workspace.checkouts) await refuseUndeliverable(checkout);
      const results = await work(workspace);
      // So that Recreate starts from the new HEAD.
      await snapshots.capture(workspace.checkouts);
      return results;
    });
  }

  /** It stages in a copy of the index, so a refusing hook leaves even that as it was. */
  private async commitPending(checkout: MadeCheckout, entry: WorkspaceRequest, message: string) {
    const { path } = checkout;
    const committed = await withIndexCopy(checkout, async (env) => {
      await gitIn(path, { env })('add', '--all', '--sparse');
      const isMerging = await readMerging(checkout);
      if (!isMerging && !(await tryGit(path, ['diff', '--cached', '--quiet'], { env })).failed) return false;
      await this.runWithHooks(checkout, 'The commit', ['commit', '--quiet', `--message=${message}`], {
        ...env,
        ...(await this.identity(checkout, entry)),
      });
      return true;
    });
    if (!committed) return delivered(checkout, 'nothing_to_do');
    await git(path, 'reset', '--quiet');
    return delivered(checkout, 'committed', await git(path, 'rev-parse', '--short', 'HEAD'));
  }

  /** Makes the merge commit apart from any checkout, then moves the base branch onto it. */
  private async land(
    checkout: MadeCheckout,
    entry: WorkspaceRequest,
    title: string,
    guard: (result: MergeResult) => Promise<void>,
  ) {
    const { path, baseRef } = checkout;
    const head = await git(path, 'rev-parse', 'HEAD');
    const { base, tree, home, isNeeded } = await planMerge(checkout, head);
    if (!isNeeded) return delivered(checkout, 'nothing_to_do');

    await guard({ checkout, base, tree });
    const signs = (await tryGit(path, ['config', '--bool', 'commit.gpgSign'])).stdout === 'true';
    const env = { ...gitEnvironment(this.deps.commands.env), ...(await this.identity(checkout, entry)) };
    const commit = await gitIn(path, { env })(
      'commit-tree',
      tree,
      '-p',
      base,
      '-p',
      head,
      '-m',
      `Merge: ${title}`,
      ...(signs ? ['-S'] : []),
    );
    // A fast-forward keeps unrelated edits in that checkout, staged or not. Either way git refuses if the branch has moved.
    const move = home
      ? ['-C', home, 'merge', '--quiet', '--ff-only', '--no-autostash', '--no-overwrite-ignore', commit]
      : ['update-ref', baseRef, commit, base];
    await this.run(checkout, 'The merge', ['git', ...move]);
    return delivered(checkout, 'merged', branchOfRef(baseRef));
  }

  private async pushBranch(checkout: MadeCheckout) {
    if (await hasNoCommits(checkout)) return delivered(checkout, 'nothing_to_do');
    const { remote, branch } = await pushTarget(checkout);
    // Both sides are named. Otherwise push.default or the remote's own refspecs could send it to another branch.
    const refspec = `refs/heads/${branch}:refs/heads/${branch}`;
    const args = ['push', '--porcelain', '--set-upstream', '--', remote, refspec];
    const output = await this.runWithHooks(checkout, 'The push', args).catch((error) => {
      throw error instanceof AppError && NO_CREDENTIALS.test(error.message)
        ? new AppError(error.code, `${error.message}\n${CREDENTIALS_HINT}`)
        : error;
    });
    const wasUpToDate = output.includes(`=\t${refspec}\t`);
    return wasUpToDate ? delivered(checkout, 'nothing_to_do') : delivered(checkout, 'pushed', `${remote}/${branch}`);
  }

  /** git's own identity if it has one; otherwise the name of the person who asked. */
  private async identity({ path }: MadeCheckout, { by }: WorkspaceRequest): Promise<Environment> {
    const env = gitEnvironment(this.deps.commands.env);
    if (!(await tryGit(path, ['-c', 'user.useConfigOnly=true', 'var', 'GIT_COMMITTER_IDENT'], { env })).failed)
      return {};
    return { ...SCRATCH_IDENTITY, ...(by ? { GIT_AUTHOR_NAME: by, GIT_COMMITTER_NAME: by } : {}) };
  }

  private async runWithHooks(checkout: MadeCheckout, what: string, args: string[], env?: Environment) {
    return this.run(checkout, what, ['git', ...(await hookOptions(checkout)), ...args], env);
  }

  private async run(checkout: MadeCheckout, what: string, argv: string[], extraEnv: Environment = {}) {
    const { commands } = this.deps;
    const { projectId, path, name } = checkout;
    // A hook needs what it has when the agent commits.
    const env = { ...gitEnvironment(commands.env), ...plainVariables([checkout]), ...extraEnv };
    const launch = { projectId, argv, cwd: path, env };
    const { ok, output, ending } = await commands.run({ ...launch, seconds: COMMAND_SECONDS });
    if (!ok) throw new AppError('precondition', `${what} was refused in ${name}. ${ending}\n${output}`.trim());
    return output;
  }
}

/** If one repository fails, the error also says what was already done in the others. */
async function inTurn(checkouts: MadeCheckout[], work: (checkout: MadeCheckout) => Promise<Delivery>) {
  const results: Delivery[] = [];
  for (const checkout of checkouts) {
    const result = await work(checkout).catch((error) => {
      const done = results
        .filter(({ outcome }) => outcome !== 'nothing_to_do')
        .map(({ repository, outcome }) => `${repository} ${outcome}`);
      throw error instanceof AppError && done.length > 0
        ? new AppError(error.code, `${error.message}\nAlready done: ${done.join(', ')}.`)
        : error;
    });
    results.push(result);
  }
  return results;
}

const hasNoCommits = async ({ path, baseCommit }: MadeCheckout) =>
  (await git(path, 'rev-parse', 'HEAD')) === baseCommit;

/** gh looks for a bare branch name in the base's repository. A branch in a fork is named with the fork's owner. */
async function pullRequestHead(checkout: MadeCheckout, baseRemote: string | null) {
  const { remote, branch } = await pushTarget(checkout);
  const owner = baseRemote && baseRemote !== remote && (await ownerOfRemote(checkout.path, remote));
  return owner ? `${owner}:${branch}` : branch;
}

async function pushTarget({ path, name, baseRef }: MadeCheckout) {
  const branch = await git(path, 'branch', '--show-current');
  if (!branch) throw new AppError('precondition', `${name} is on no branch. Switch to one in the terminal first.`);
  const remote = await pushRemote(path, branch, baseRef);
  if (!remote) throw new AppError('precondition', `${name} has no remote to push to. Add one with "git remote add".`);
  return { remote, branch };
}
