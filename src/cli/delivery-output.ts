import type { RemoteChange } from '@/domain/branch-standing';
import { VERIFIED_STATUS } from '@/domain/forge';
import { mergeWaitText, type PullRequestSummary, statusHoldText } from '@/domain/pull-request';
import type { TaskDelivery } from '@/domain/task-delivery';

const remoteChangeText: Record<RemoteChange['kind'], string> = {
  new_commits: 'has new commits',
  conflicts: 'has commits that conflict with the work',
  rewritten: 'was force-pushed',
  deleted: 'was deleted',
  diverged: 'has commits that the workspace no longer has',
};

const joined = (parts: unknown[]) => parts.filter(Boolean).join(', ');

function pullRequestRows(pull: PullRequestSummary) {
  const { url, state, isDraft, review, ci, status, lacksWork, mergeWhenReady: merge, problem } = pull;
  const facts = [
    isDraft && 'draft',
    review !== 'none' && review.replace('_', ' '),
    ci !== 'none' && `CI ${ci}`,
    status && `${VERIFIED_STATUS} ${status}`,
  ];
  const wait = merge?.refusal ?? (merge?.waitsFor ? mergeWaitText[merge.waitsFor] : '');
  return [
    ['pull request', joined([url, ...(state === 'open' ? facts : []), lacksWork && 'lacks some of the work'])],
    ...(pull.statusHold && state === 'open' ? [['not verified', statusHoldText[pull.statusHold]]] : []),
    ...(merge ? [['merge when ready', `asked by ${merge.by}. ${wait}`.trim()]] : []),
    ...(problem ? [['problem', problem]] : []),
  ];
}

/** The rows that describe one repository's delivery within a task's table. */
export function deliveryRows(delivery: TaskDelivery) {
  const { repository, state, url, ahead, behind, conflicts, remoteChange, update, pullRequest } = delivery;
  const standing = [
    state,
    ahead > 0 && `${ahead} ahead`,
    behind > 0 && `${behind} behind`,
    conflicts.length > 0 && `conflicts in ${conflicts.join(' ')}`,
    remoteChange && `${remoteChange.branch} ${remoteChangeText[remoteChange.kind]}`,
    !pullRequest && url,
  ];
  return [
    ['delivery', `${repository}: ${joined(standing)}`],
    ...(update ? [['update', joined([update.stage, update.problem])]] : []),
    ...(pullRequest ? pullRequestRows(pullRequest) : []),
  ];
}
