import { type Actor, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import { shortCommit } from '@/domain/intake';
import type { AllowCommitInput } from '@/domain/intake-input';
import { phrase } from '@/domain/phrase';
import type { TaskCommand } from '@/domain/task-input';
import type { Host } from '@/host/host';
import type { EventLog } from '../live/event-log';
import { changeTask } from '../tasks/change-task';
import { refuseArchived, type TaskRow } from '../tasks/task-row';
import { requireSandbox } from './bring-in';
import { updateProvenPull } from './pull-task';

/** What a person can do to a task that proves someone else's pull request. */
export class ProvenPullCommands {
  constructor(private readonly deps: { log: EventLog; host: Host }) {}

  /** Lets one commit of a fork run. An agent can get at the CLI's token, or be given a person's, so only a browser may. */
  async allow(actor: Actor, input: AllowCommitInput) {
    requireRole(actor, 'member');
    if (actor.channel !== 'browser' || actor.throughAgent) {
      throw new AppError('forbidden', phrase`Code from a fork is allowed in a browser only. Open the task there.`);
    }
    await requireSandbox(this.deps.host);
    return changeTask(this.deps.log, actor, 'intake.allow', input, async (tx, task, person) => {
      const { isFork, latest, allowed } = provenPullOf(task);
      const { commit } = input;
      if (!isFork)
        throw new AppError('precondition', phrase`This pull request is not from a fork, and needs no allowance.`);
      if (latest.commit !== commit) {
        throw new AppError(
          'conflict',
          phrase`The pull request has a newer commit, ${shortCommit(latest.commit)}. Nothing was allowed: read that one first.`,
        );
      }
      if (allowed?.commit === commit) return;
      await updateProvenPull(tx, task, { allowed: { commit, by: person.name }, problem: null });
      tx.raise('person_acted', {
        person,
        taskId: task.id,
        action: 'allowed',
        subject: `commit ${shortCommit(commit)}`,
      });
    });
  }

  /** Brings the last commit in anew, after a problem or an edit of the checkout. It allows nothing. */
  bringInAgain(actor: Actor, input: TaskCommand) {
    return changeTask(this.deps.log, actor, 'intake.bringInAgain', input, async (tx, task) => {
      provenPullOf(task);
      await updateProvenPull(tx, task, { broughtIn: null, problem: null });
    });
  }
}

function provenPullOf(task: TaskRow) {
  refuseArchived(task);
  if (!task.provesPull) throw new AppError('precondition', phrase`This task proves no pull request.`);
  return task.provesPull;
}
