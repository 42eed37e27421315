import { type Actor, type Person, requireRole } from '@/domain/access';
import type { ReviewRequestInput, SubmitReviewInput } from '@/domain/comment-input';
import { AppError, taskHasEnded } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { isActive } from '@/domain/task';
import { isApprovedByAnother, reviewOn } from '@/domain/task-review';
import { dropMentions } from '../comments/mentions';
import { addThread } from '../comments/thread-rows';
import { addEvidence } from '../evidence/evidence';
import type { EventLog, Tx } from '../live/event-log';
import { noteOutsideEdit } from '../proof/stored-tree';
import { readTree, type TreeDeps } from '../proof/tree-state';
import { authorOf } from '../tasks/author';
import { changeTask } from '../tasks/change-task';
import { refuseWithoutWinner } from '../tasks/race-guards';
import { findTaskRow, refuseArchived, refuseObserved, type TaskRow, updateReview } from '../tasks/task-row';
import { byRule, transition } from '../tasks/transition';
import { lockMember } from '../team/members';
import { requireTrustedChannel } from '../team/projects';
import { lockWorkflow } from '../workflows/workflows';

const requestsOfOthers = ({ review }: TaskRow, userId: string) =>
  review.requests.filter(({ reviewerId }) => reviewerId !== userId);

/** Asking a person for a review, and giving one. */
export class ReviewCommands {
  constructor(private readonly deps: TreeDeps & { log: EventLog }) {}

  request(actor: Actor, input: ReviewRequestInput) {
    return changeTask(this.deps.log, actor, 'reviews.request', input, async (tx, task, person) => {
      refuseArchived(task);
      refuseObserved(task);
      refuseWithoutWinner(task);
      if (!isActive(task.state)) throw taskHasEnded(task.state);
      const reviewer = await lockMember(tx, task.projectId, input.person);
      if (reviewer.role === 'viewer') {
        throw new AppError(
          'precondition',
          phrase`${reviewer.name} is a viewer, and could not act on it. Make them a member first.`,
        );
      }
      if (task.review.requests.some(({ reviewerId }) => reviewerId === reviewer.id)) return;
      const request = { reviewerId: reviewer.id, by: person.name, at: tx.now.toISOString() };
      await updateReview(tx, task, { requests: [...task.review.requests, request] });
      tx.raise('person_acted', { person, taskId: task.id, action: 'asked_review', subject: reviewer.name });
      tellOthers(tx, task, person, { userId: reviewer.id, reason: 'review_request' });
    });
  }

  withdraw(actor: Actor, input: ReviewRequestInput) {
    return changeTask(this.deps.log, actor, 'reviews.withdraw', input, async (tx, task) => {
      const reviewer = await lockMember(tx, task.projectId, input.person);
      await updateReview(tx, task, { requests: requestsOfOthers(task, reviewer.id) });
    });
  }

  /** Names the files as they are now. A review must quote that name, so that it is never about files nobody saw. */
  async prepare(actor: Actor, taskId: string) {
    const { tree, isAuthor } = await this.read(actor, taskId);
    return { tree, isAuthor };
  }

  async submit(actor: Actor, input: SubmitReviewInput) {
    const { decision, text } = input;
    const { before, tree, isAuthor } = await this.read(actor, input.taskId);
    return changeTask(this.deps.log, actor, 'reviews.submit', input, async (tx, task, person) => {
      refuseArchived(task);
      refuseObserved(task);
      refuseWithoutWinner(task);
      await requireTrustedChannel(tx.db, task.projectId, person.channel);
      const isOvertaken = task.tree !== before && task.tree !== tree;
      if (tree !== input.tree || isOvertaken) {
        throw new AppError(
          'conflict',
          phrase`The files changed while you were reviewing. Look at what changed, then review again.`,
        );
      }
      if (decision === 'changes_requested' && text === '' && task.review.openThreads === 0) {
        throw new AppError('validation', phrase`Say what should change, here or in a comment on a line.`);
      }
      await noteOutsideEdit(tx, task, { before, tree });
      const { userId: reviewerId, name } = person;
      const given = { reviewerId, name, decision, tree, isAuthor, at: tx.now.toISOString() };
      await addEvidence(tx, task, person, { kind: 'review', decision, text }, { tree });
      await updateReview(tx, task, {
        requests: requestsOfOthers(task, reviewerId),
        decisions: [...task.review.decisions.filter((earlier) => earlier.reviewerId !== reviewerId), given],
      });
      await dropMentions(tx, task, ({ personId }) => personId === reviewerId);
      await addThread(tx, task, person, { kind: 'review', decision }, text);
      if (task.assigneeId) tellOthers(tx, task, person, { userId: task.assigneeId, reason: decision, text });
      await releaseHeldMove(tx, task);
    });
  }

  /** `before` is the tree that was stored when the files were read. */
  private async read(actor: Actor, taskId: string) {
    requireRole(actor, 'member');
    const task = await findTaskRow(this.deps.db, actor.projectId, taskId);
    const files = task.archived ? null : await readTree(this.deps, task);
    const isAuthor = (await authorOf(this.deps.db, task)) === actor.userId;
    return { before: task.tree, tree: files?.tree ?? task.tree, isAuthor };
  }
}

function tellOthers(
  tx: Tx,
  { id: taskId, projectId }: TaskRow,
  person: Person,
  news: { userId: string; reason: 'review_request' | SubmitReviewInput['decision']; text?: string },
) {
  if (news.userId === person.userId) return;
  const detail = [person.name, news.text].filter(Boolean).join(': ');
  tx.raise('people_addressed', { projectId, taskId, userIds: [news.userId], reason: news.reason, detail });
}

/** The move is made again by whoever asked for it, and the gate reads the files once more. */
async function releaseHeldMove(tx: Tx, task: TaskRow) {
  const { pendingMove, queuedBy } = task;
  if (pendingMove?.reason !== 'review' || !isApprovedByAnother(reviewOn(task.review, task.tree))) return;
  const workflow = await lockWorkflow(tx, task);
  const step = workflow.steps.find(({ id }) => id === pendingMove.stepId);
  if (step) await transition(tx, workflow, task, { type: 'move', step }, queuedBy ?? byRule);
}
