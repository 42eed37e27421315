import { digest } from '@/common/secret';
import { VERIFIED_STATUS } from '@/domain/forge';
import { receiptIn, withReceipt } from '@/domain/pull-request-body';
import type { PullRequestRow } from '../db/schema/pull-requests';
import type { CommitReport } from './commit-report';
import { askForge, type PullRequestDeps } from './deps';
import { savePullRequest } from './pull-request-row';

const asResult = { pending: 'pending', success: 'passed', failure: 'failed' } as const;

/** The forge is asked what it has, so a write whose answer was lost is not made again, and a false status is replaced. */
export async function publishStatus(deps: PullRequestDeps, pull: PullRequestRow, { status, hold }: CommitReport) {
  const { path, headCommit: commit } = pull;
  const results = await askForge(deps, pull, null, (client) => client.ciResults(path, commit));
  const posted = results.find(({ name }) => name === VERIFIED_STATUS);
  if (posted?.state !== asResult[status.state] || posted.summary !== status.description) {
    await savePullRequest(deps.log, pull, { postedStatus: null, publishedFor: null });
    await askForge(deps, pull, null, (client) => client.setStatus(path, commit, { name: VERIFIED_STATUS, ...status }));
  }
  await savePullRequest(deps.log, pull, { postedStatus: { commit, state: status.state, hold } });
}

/** No forge can replace a part of a description, so it is read at the last moment. */
export async function publishReceipt(deps: PullRequestDeps, pull: PullRequestRow, { markdown }: CommitReport) {
  const { path, number, postedReceipt } = pull;
  const { body } = await askForge(deps, pull, null, (client) => client.pull(path, number));
  const written = digest(markdown);
  const present = digest(receiptIn(body) ?? '');
  // A forge that changes what it is given must not be written to for ever.
  const isCurrent = present === written || (postedReceipt?.written === written && postedReceipt.kept === present);
  if (isCurrent) return;
  const edited = await askForge(deps, pull, null, (client) =>
    client.editPull(path, number, { body: withReceipt(body, markdown) }),
  );
  await savePullRequest(deps.log, pull, { postedReceipt: { written, kept: digest(receiptIn(edited.body) ?? '') } });
}
