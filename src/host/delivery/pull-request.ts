import which from 'which';
import { childEnvironment } from '@/common/environment';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { HostContext } from '../context';
import type { MadeCheckoutRef } from '../host';
import { withoutSecrets } from '../remotes/credentials';
import type { PullRequestText, RemoteBranches } from './delivery';
import { DeliveryCommands } from './delivery-commands';
import { findPushTarget } from './push';

/** GitHub's `gh`, and the base as the forge knows it. Fails if either is missing. */
export async function preparePullRequest(context: HostContext, checkout: MadeCheckoutRef) {
  const env = childEnvironment(context.env, ['GH_*', 'GITHUB_*']);
  const gh = await which('gh', { path: env.PATH, nothrow: true });
  if (!gh) {
    throw new AppError(
      'unavailable',
      phrase`GitHub’s "gh" is not installed on the server. Install it and sign in, or use Push.`,
    );
  }
  const { trustedDirectory } = new DeliveryCommands(context, checkout);
  const base = await context.workers.unconfined.remoteBranchOf(trustedDirectory, checkout.baseRef);
  if (!base) {
    throw new AppError(
      'precondition',
      phrase`A pull request needs a branch as its base, and ${checkout.baseRef} of ${checkout.name} is none. Use Push instead.`,
    );
  }
  return { gh, env, base };
}

export async function locateBranches(context: HostContext, checkout: MadeCheckoutRef): Promise<RemoteBranches> {
  const { unconfined } = context.workers;
  const { trustedDirectory } = new DeliveryCommands(context, checkout);
  const addressOf = async (remote: string, use: 'fetch' | 'push') =>
    withoutSecrets(await unconfined.addressOfRemote(trustedDirectory, remote, use), []);

  const target = await findPushTarget(context, checkout);
  const head = { url: await addressOf(target.remote, 'push'), branch: target.branch };
  const base = await unconfined.remoteBranchOf(trustedDirectory, checkout.baseRef);
  if (!base) return { base: null, head };
  const remote = base.remote ?? (await unconfined.defaultRemote(trustedDirectory)) ?? target.remote;
  return { base: { url: await addressOf(remote, 'fetch'), branch: base.branch }, head };
}

export async function openPullRequest(
  context: HostContext,
  checkout: MadeCheckoutRef,
  { title, body, isDraft }: PullRequestText,
) {
  const { gh, env, base } = await preparePullRequest(context, checkout);
  const commands = new DeliveryCommands(context, checkout);

  // gh looks for a bare branch name in the base's repository. A branch in a fork is named with the fork's owner.
  const { remote, branch } = await findPushTarget(context, checkout);
  const isFork = base.remote !== null && base.remote !== remote;
  const owner = isFork && (await context.workers.unconfined.ownerOfRemote(commands.trustedDirectory, remote));
  const flags = [
    `--base=${base.branch}`,
    `--head=${owner ? `${owner}:${branch}` : branch}`,
    `--title=${title}`,
    `--body=${body}`,
    ...(isDraft ? ['--draft'] : []),
  ];
  const output = await commands.unconfined({
    what: phrase`The pull request`,
    argv: [gh, 'pr', 'create', ...flags],
    env,
  });
  return /^https?:\/\/\S+$/m.exec(output)?.[0] ?? '';
}
