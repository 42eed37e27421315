import { type CommitProof, pending, proofOfCommit } from '@/domain/commit-proof';
import { awaitsAllowance, isSameVersion } from '@/domain/intake';
import { PROJECT_PARAMETER } from '@/domain/local-api';
import type { StatusHold } from '@/domain/pull-request';
import { inert } from '@/domain/pull-request-body';
import type { Receipt } from '@/domain/receipt';
import { receiptMarkdown } from '@/domain/receipt-markdown';
import { shortened } from '@/domain/storable';
import { verdictText } from '@/domain/verdict';
import type { PullRequestRow } from '../db/schema/pull-requests';
import type { CommitStatus } from '../forges/forge-client';
import { trustedBase } from '../proof/work';
import { treeOfCheckout } from '../tasks/task-deliveries';
import { findTaskRow, type TaskRow } from '../tasks/task-row';
import { type Checkout, listCheckouts, wasMade } from '../workspaces/workspace-row';
import type { PullRequestDeps } from './deps';

const LISTED_EVIDENCE = 20;
const GOAL_CHARACTERS = 600;
/** With the longest body that a person may write, this stays within GitHub's 65,536. */
const RECEIPT_CHARACTERS = 30_000;

type Subject = Pick<PullRequestRow, 'projectId' | 'taskId' | 'repositoryId' | 'headCommit' | 'headTree' | 'baseBranch'>;

/** All that a forge is told about one commit. */
export interface CommitReport {
  status: Omit<CommitStatus, 'name'>;
  hold: StatusHold | null;
  markdown: string;
  /** The task's own receipt, and its files in this repository, whichever commit they are in. */
  receipt: Receipt;
  tree: string | null;
}

/** Reads the task's files as they are now. */
export async function reportOn(deps: PullRequestDeps, subject: Subject): Promise<CommitReport> {
  const { db, receipts, publicUrl } = deps;
  const { projectId, taskId, repositoryId, headCommit, headTree, baseBranch } = subject;
  const { receipt, folders } = await receipts.forExport(projectId, { taskId, offset: 0, limit: LISTED_EVIDENCE });
  const task = await findTaskRow(db, projectId, taskId);
  const { provesPull, issue } = task;
  const checkouts = await listCheckouts(db, task.workspaceId);
  const tree = treeOfCheckout(receipt.tree, checkouts, repositoryId);
  // The pull request names its issue, whose text needs no second copy.
  const goal = issue ? receipt.title : shortened(receipt.goal, GOAL_CHARACTERS);
  // With another base, the same files are another change.
  const isAwaited = provesPull && !isSameVersion({ commit: headCommit, baseBranch }, provesPull.broughtIn);
  const ofFiles = isAwaited
    ? pending(awaitsAllowance(provesPull) ? 'Code from a fork runs once a member allows it.' : 'Not checked yet.')
    : proofOfCommit({ ...receipt, goal }, tree !== null && tree === headTree);
  const isHeld =
    ofFiles.state === 'success' && !provesPull && !(await isWhollyJudged(deps, subject, { task, checkouts, receipt }));
  const proof = isHeld ? pending('Not verified: the task began on commits that this base branch lacks.') : ofFiles;

  const url = publicUrl ? new URL(`/tasks/${taskId}?${PROJECT_PARAMETER}=${projectId}`, publicUrl).href : null;
  const commit = `\`${headCommit.slice(0, 12)}\``;
  const source = url ? `[Taskproof](${url})` : 'Taskproof';
  return {
    status: { state: proof.state, description: proof.description, url },
    hold: isHeld ? 'other_base' : null,
    markdown: `${documentOf(proof, folders)}\n\n<sub>About commit ${commit}. ${source} keeps this receipt current.</sub>`,
    receipt,
    tree,
  };
}

/** A task can begin on another's unproven work, or on a lenient branch, and its pull request can be given any base. */
async function isWhollyJudged(
  { host }: PullRequestDeps,
  { repositoryId, headCommit, baseBranch }: Subject,
  { task, checkouts, receipt }: { task: TaskRow; checkouts: Checkout[]; receipt: Receipt },
) {
  const index = checkouts.findIndex((each) => each.repositoryId === repositoryId);
  const [checkout, base] = [checkouts[index], receipt.repositories[index]?.base_commit];
  if (!checkout || !wasMade(checkout) || !base) return false;
  const part = { checkout, store: host.trees.storeOf(checkout), base };
  const judgedFrom = await trustedBase(host.trees, part, task.parentId !== null);
  const { repository, baseRef } = checkout;
  return host.branches.coversPullRequest(repository, { baseRef, judgedFrom, head: headCommit, into: baseBranch });
}

function documentOf({ receipt, description }: CommitProof, folders: Map<string, string>) {
  if (!receipt) return `## Not verified yet\n\n${description}`;
  const whole = inert(receiptMarkdown(receipt, { folders })).trim();
  if (whole.length <= RECEIPT_CHARACTERS) return whole;
  return `## ${verdictText[receipt.verdict]}\n\n${description}\n\nThe receipt is too long for this page. Read it in Taskproof.`;
}
