import { dirname } from 'node:path';
import { AppError } from '@/domain/error';
import { BRANCHES, hasOwnRepository } from '@/domain/git-state';
import { joinPhrases, mapTexts, phrase } from '@/domain/phrase';
import type { HostContext } from '../context';
import type { GitCredential, MadeCheckoutRef } from '../host';
import { refreshBorrowed } from '../private-repository/refresh';
import { credentialsFor, withoutSecrets } from '../remotes/credentials';
import type { PushOptions, PushPlan } from './delivery';
import { DeliveryCommands } from './delivery-commands';

const NO_CREDENTIALS = /terminal prompts disabled|Authentication failed|Permission denied \(publickey/;
const CREDENTIALS_HINT = phrase`Taskproof cannot ask for a password. Give the account that runs the server a git credential helper or an SSH key for this remote.`;
const TOKEN_HINT = phrase`The forge did not accept the token. Give Taskproof one that may write to this repository.`;
/** A forge hides a private repository from an account that may not read it. */
const IS_DENIED = /Authentication failed|returned error: 403|repository '.*' not found/;
const HAS_MOVED = /\[rejected\] \((fetch first|non-fast-forward|stale info)\)/;
const MOVED_HINT = phrase`The remote branch has commits that this workspace lacks, and they were left as they are.`;

/** A sandboxed agent chooses its branch's name, which could be `main`, so its work goes to the task's branch. */
export async function findPushTarget(context: HostContext, checkout: MadeCheckoutRef) {
  const { workspace, path, name, baseRef } = checkout;
  const current = await context.workers.in(workspace).currentBranch(path);
  if (!current)
    throw new AppError('precondition', phrase`${name} is on no branch. Switch to one in the terminal first.`);
  const branch = hasOwnRepository(workspace) ? checkout.branch : current;
  const { trustedDirectory } = new DeliveryCommands(context, checkout);
  const remote = await context.workers.unconfined.pushRemote(trustedDirectory, branch, baseRef);
  if (!remote)
    throw new AppError('precondition', phrase`${name} has no remote to push to. Add one with "git remote add".`);
  return { remote, branch };
}

export async function planPush(context: HostContext, checkout: MadeCheckoutRef): Promise<PushPlan | null> {
  const { unconfined } = context.workers;
  const commands = new DeliveryCommands(context, checkout);
  const commit = await commands.head();
  if (commit === checkout.baseCommit) return null;
  const target = await findPushTarget(context, checkout);
  const [tree, isFetched] = await Promise.all([
    unconfined.treeOf(checkout.repository, commit),
    unconfined.fetchesWhatItPushes(commands.trustedDirectory, target.remote),
  ]);
  return { ...target, commit, tree, isFetched };
}

export async function push(context: HostContext, checkout: MadeCheckoutRef, plan: PushPlan, options: PushOptions) {
  const commands = new DeliveryCommands(context, checkout, options.signal);
  const { remote, branch, commit } = plan;
  const url = await context.workers.unconfined.addressOfRemote(commands.trustedDirectory, remote, 'push');
  const credentials = credentialsFor(url, options.credentials);
  const runsHookApart = hasOwnRepository(checkout.workspace) || credentials.length > 0;

  const ref = BRANCHES + branch;
  // Both sides are named. Otherwise push.default or the remote's own refspecs could send it to another branch.
  const refspec = `${runsHookApart || options.isExact ? commit : ref}:${ref}`;
  const lease = options.replaces ? [`--force-with-lease=${ref}:${options.replaces}`] : [];
  const args = ['push', '--porcelain', ...lease, '--', remote, refspec];
  try {
    if (runsHookApart) await runPushHook(context, checkout, commands, { ...plan, url });
    const output = runsHookApart
      ? await pushWithoutHooks(context, checkout, commands, { ...plan, args, credentials })
      : await commands.git(phrase`The push`, args);
    if (!hasOwnRepository(checkout.workspace))
      await context.workers.unconfined.setUpstream(checkout.path, branch, remote);
    if (plan.isFetched)
      await context.workers.unconfined.ensureRemoteBranch(checkout.repository, remote, branch, commit);
    return !output.includes(`=\t${refspec}\t`);
  } catch (error) {
    throw error instanceof AppError ? explained(error, credentials) : error;
  }
}

function explained(error: AppError, credentials: GitCredential[]) {
  const { code, message } = error;
  const refusal = mapTexts(error.phrase, (text) => withoutSecrets(text, credentials));
  const login = credentials[0]?.personalLogin;
  const hints = [
    NO_CREDENTIALS.test(message) && (credentials.length > 0 ? TOKEN_HINT : CREDENTIALS_HINT),
    HAS_MOVED.test(message) && MOVED_HINT,
    IS_DENIED.test(message) && login && phrase`This was the personal token of ${login}, not the project’s.`,
  ];
  return new AppError(code, joinPhrases([refusal, ...hints], '\n'));
}

/** Where the files are, which may be in a sandbox, and without any token. */
async function runPushHook(
  context: HostContext,
  checkout: MadeCheckoutRef,
  commands: DeliveryCommands,
  { remote, branch, commit, url }: PushPlan & { url: string },
) {
  const { workspace, path, repository } = checkout;
  await refreshBorrowed(context, checkout);
  const hook = await context.workers.in(workspace).findHook(path, 'pre-push', await commands.misplacedHooks());
  if (!hook) return;

  const pushed = await context.workers.unconfined.commitOf(repository, `refs/remotes/${remote}/${branch}`);
  const ref = BRANCHES + branch;
  await commands.inCheckout({
    what: phrase`The push`,
    argv: [hook, remote, hasOwnRepository(workspace) ? remote : withoutSecrets(url, [])],
    input: `${ref} ${commit} ${ref} ${pushed ?? '0'.repeat(commit.length)}\n`,
    env: { GIT_LFS_SKIP_PUSH: '1' },
  });
}

/** Outside any sandbox, where the credentials are. Large files go first, as Git LFS's own hook would send them. */
async function pushWithoutHooks(
  context: HostContext,
  checkout: MadeCheckoutRef,
  commands: DeliveryCommands,
  { remote, commit, args, credentials }: PushPlan & { args: string[]; credentials: GitCredential[] },
) {
  const { workspace, repository, gitDir } = checkout;
  const lfsHome = hasOwnRepository(workspace)
    ? gitDir
    : dirname(await context.workers.unconfined.findLfsFolder(repository));
  if ((await context.workers.in(workspace).listLfsObjects(lfsHome)).length > 0) {
    await commands.toRemote(phrase`The push`, ['lfs', 'push', '--', remote, commit], credentials);
  }
  return commands.toRemote(phrase`The push`, args, credentials);
}
