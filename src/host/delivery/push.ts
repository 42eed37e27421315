import { AppError } from '@/domain/error';
import { BRANCHES } from '@/domain/git-state';
import type { HostContext } from '../context';
import type { MadeCheckoutRef } from '../host';
import { refreshBorrowed } from '../private-repository/refresh';
import { DeliveryCommands } from './delivery-commands';

const NO_CREDENTIALS = /terminal prompts disabled|Authentication failed|Permission denied \(publickey/;
const CREDENTIALS_HINT =
  'Taskproof cannot ask for a password. Give the account that runs the server a git credential helper or an SSH key for this remote.';

interface PushTarget {
  remote: string;
  branch: string;
}

/** A sandboxed agent chooses its branch's name, which could be `main`, so its work goes to the task's branch. */
export async function findPushTarget(context: HostContext, checkout: MadeCheckoutRef): Promise<PushTarget> {
  const { workspace, path, name, baseRef } = checkout;
  const current = await context.workers.in(workspace).currentBranch(path);
  if (!current) throw new AppError('precondition', `${name} is on no branch. Switch to one in the terminal first.`);
  const branch = workspace.sandboxed ? checkout.branch : current;
  const { trustedDirectory } = new DeliveryCommands(context, checkout);
  const remote = await context.workers.unconfined.pushRemote(trustedDirectory, branch, baseRef);
  if (!remote) throw new AppError('precondition', `${name} has no remote to push to. Add one with "git remote add".`);
  return { remote, branch };
}

export async function push(context: HostContext, checkout: MadeCheckoutRef) {
  const commands = new DeliveryCommands(context, checkout);
  const head = await commands.head();
  if (head === checkout.baseCommit) return null;
  const target = await findPushTarget(context, checkout);
  const { remote, branch } = target;
  // Both sides are named. Otherwise push.default or the remote's own refspecs could send it to another branch.
  const refspec = `${checkout.workspace.sandboxed ? head : BRANCHES + branch}:${BRANCHES}${branch}`;
  const pushing = checkout.workspace.sandboxed
    ? pushFromSandbox(context, checkout, target, head, refspec)
    : commands.git('The push', ['push', '--porcelain', '--set-upstream', '--', remote, refspec]);
  const output = await pushing.catch((error) => {
    throw error instanceof AppError && NO_CREDENTIALS.test(error.message)
      ? new AppError(error.code, `${error.message}\n${CREDENTIALS_HINT}`)
      : error;
  });
  const wasUpToDate = output.includes(`=\t${refspec}\t`);
  return wasUpToDate ? null : `${remote}/${branch}`;
}

/** The hook runs inside the sandbox, where the files are. The push runs outside, where the credentials are. */
async function pushFromSandbox(
  context: HostContext,
  checkout: MadeCheckoutRef,
  { remote, branch }: PushTarget,
  head: string,
  refspec: string,
) {
  const { workspace, path, repository, gitDir } = checkout;
  const commands = new DeliveryCommands(context, checkout);
  const inside = context.workers.in(workspace);
  const what = 'The push';

  await refreshBorrowed(context, checkout);
  const hook = await inside.findHook(path, 'pre-push', await commands.misplacedHooks());
  if (hook) {
    const pushed = await context.workers.unconfined.commitOf(repository, `refs/remotes/${remote}/${branch}`);
    const ref = BRANCHES + branch;
    await commands.inCheckout({
      what,
      argv: [hook, remote, remote],
      input: `${ref} ${head} ${ref} ${pushed ?? '0'.repeat(head.length)}\n`,
      env: { GIT_LFS_SKIP_PUSH: '1' },
    });
  }
  if ((await inside.listLfsObjects(gitDir)).length > 0) {
    await commands.unconfined({ what, argv: ['git', 'lfs', 'push', '--', remote, head] });
  }
  const withoutHooks = ['git', '-c', 'core.hooksPath=/dev/null'];
  return commands.unconfined({ what, argv: [...withoutHooks, 'push', '--porcelain', '--', remote, refspec] });
}
