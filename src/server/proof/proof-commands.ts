import { and, eq, inArray, or } from 'drizzle-orm';
import { type Actor, type Person, requireRole } from '@/domain/access';
import { hasHiddenTests } from '@/domain/check';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type {
  RemoveCheckInput,
  ResolveFindingInput,
  SaveRepositoryCheckInput,
  SaveTaskCheckInput,
} from '@/domain/proof-input';
import { awaitsWinner } from '@/domain/race-summary';
import { activeStates } from '@/domain/task';
import type { TaskCommand } from '@/domain/task-input';
import type { Host } from '@/host/host';
import { checks } from '../db/schema/proof';
import { tasks } from '../db/schema/tasks';
import { checkouts } from '../db/schema/workspaces';
import { addCheck, type CheckOwner, checkOwnerOf, listChecks, ownedBy, readChecks } from '../evidence/checks';
import { addEvidence, assessTask } from '../evidence/evidence';
import type { EventLog, Tx } from '../live/event-log';
import { commitOnce } from '../live/request-key';
import { projectStream } from '../live/stream';
import type { ChatCommands } from '../sessions/chat-commands';
import { sendFromPerson } from '../sessions/person-message';
import { changeTask, type TaskWork } from '../tasks/change-task';
import { requestProof } from '../tasks/gate';
import { lockTask, refuseArchived, tryLockTask } from '../tasks/task-row';
import { requireTrustedChannel } from '../team/projects';
import { findRepository } from '../workspaces/repositories';
import { listCheckouts } from '../workspaces/workspace-row';
import { suggestChecks } from './checks/suggestions';
import { markCiFailuresSent } from './ci-failures';
import { gatherFailures } from './fixes';
import { isRunnable } from './proof-run';

/** What a person can do about a task's proof. No agent passes `requireRole`, so none can change a check. */
export class ProofCommands {
  constructor(
    private readonly log: EventLog,
    private readonly host: Host,
    private readonly chats: ChatCommands,
  ) {}

  async repositoryChecks(actor: Actor, repositoryId: string) {
    requireRole(actor, 'viewer');
    const { path } = await findRepository(this.log.db, actor.projectId, repositoryId);
    const own = await readChecks(this.log.db, ownedBy({ repositoryId }));
    const isAdded = (argv: string[]) =>
      own.some((check) => check.kind === 'command' && check.argv.join() === argv.join());
    // A repository that has gone suggests nothing; its checks can still be edited.
    const suggestions = await suggestChecks(this.host.repositories, path).catch(() => []);
    return { checks: own, suggestions: suggestions.filter((argv) => !isAdded(argv)) };
  }

  saveTaskCheck(actor: Actor, input: SaveTaskCheckInput) {
    return this.inTask(actor, 'check.save', input, async (tx, task, person) => {
      const owner = checkOwnerOf(task);
      if (hasHiddenTests(input.check) && (await listCheckouts(tx.db, task.workspaceId)).length === 0) {
        throw new AppError(
          'precondition',
          phrase`Hidden tests need a clean checkout, and this task has no repository.`,
        );
      }
      const earlier = input.replaces ? await dropCheck(tx, person, input.replaces, owner) : null;
      await addCheck(tx.db, task.projectId, owner, input.check, earlier?.hiddenFiles);
      await checksChanged(tx, task.projectId, owner);
    });
  }

  saveRepositoryCheck(actor: Actor, input: SaveRepositoryCheckInput) {
    requireRole(actor, hasHiddenTests(input.check) && !input.replaces ? 'member' : 'owner');
    const { projectId } = actor;
    const owner = { repositoryId: input.repositoryId };
    return commitOnce(this.log, { projectId, operation: 'check.save', input }, async (tx) => {
      await findRepository(tx.db, projectId, owner.repositoryId);
      const earlier = input.replaces ? await dropCheck(tx, actor, input.replaces, owner) : null;
      const checkId = await addCheck(tx.db, projectId, owner, input.check, earlier?.hiddenFiles);
      await checksChanged(tx, projectId, owner);
      return { checkId };
    });
  }

  removeCheck(actor: Actor, input: RemoveCheckInput) {
    requireRole(actor, 'member');
    const { projectId } = actor;
    const { checkId } = input;
    return commitOnce(this.log, { projectId, operation: 'check.remove', input }, async (tx) => {
      const [row] = await tx.db
        .select()
        .from(checks)
        .where(and(eq(checks.projectId, projectId), eq(checks.id, checkId)));
      if (!row) throw noSuchCheck(checkId);
      if (row.repositoryId) requireRole(actor, 'owner');
      const owner = row.repositoryId ? { repositoryId: row.repositoryId } : { taskId: row.taskId ?? '' };
      await dropCheck(tx, actor, checkId, owner);
      await checksChanged(tx, projectId, owner);
      return { checkId };
    });
  }

  run(actor: Actor, input: TaskCommand) {
    return this.inTask(actor, 'check.run', input, async (tx, task) => {
      if (!(await listChecks(tx.db, task)).some(isRunnable))
        throw new AppError('precondition', phrase`This task has no check that Taskproof can run. Add one first.`);
      if (task.awaitsDependencies)
        throw new AppError(
          'precondition',
          phrase`This task has no files until the tasks that it waits for are completed.`,
        );
      if (awaitsWinner(task)) tx.raise('race_checks_requested', { raceId: task.id });
      else await requestProof(tx, task, { rerun: true });
    });
  }

  resolveFinding(actor: Actor, input: ResolveFindingInput) {
    return this.inTask(actor, 'finding.resolve', input, async (tx, task, person) => {
      const { findingId, note: text = '' } = input;
      await requireTrustedChannel(tx.db, task.projectId, person.channel);
      if (!(await assessTask(tx.db, task)).findings.some(({ id }) => id === findingId)) {
        throw new AppError(
          'conflict',
          phrase`That finding is not open: it was resolved, or a later result replaced it.`,
        );
      }
      await addEvidence(tx, task, person, { kind: 'resolution', findingId, text });
    });
  }

  sendFailure(actor: Actor, input: TaskCommand) {
    return this.chats.sendWith(actor, 'failure.send', input, async (tx, task, person) => {
      const failures = await gatherFailures(tx.db, task);
      if (!failures) throw new AppError('precondition', phrase`This task has no open finding to send.`);
      await markCiFailuresSent(tx, task, failures.inCi);
      return sendFromPerson(tx, task, person, { text: failures.text });
    });
  }

  private inTask(actor: Actor, operation: string, input: TaskCommand, work: TaskWork) {
    return changeTask(this.log, actor, operation, input, (tx, task, person) => {
      refuseArchived(task);
      return work(tx, task, person);
    });
  }
}

const noSuchCheck = (id: string) =>
  new AppError('not_found', phrase`There is no check ${id}. It may have been edited or removed.`);

/** A task's receipt shows that one of its checks was taken away, and by whom. */
async function dropCheck(tx: Tx, person: Person, checkId: string, owner: CheckOwner) {
  await requireTrustedChannel(tx.db, person.projectId, person.channel);
  const task = 'taskId' in owner ? await lockTask(tx, person.projectId, owner.taskId) : null;
  const [row] = await tx.db
    .delete(checks)
    .where(and(eq(checks.id, checkId), ownedBy(owner)))
    .returning();
  if (!row) throw noSuchCheck(checkId);
  if (task) await addEvidence(tx, task, person, { kind: 'check_removed', name: row.spec.name });
  return row;
}

/** Has every task that the checks bind assessed anew. A repository is sent out again, so that screens reread its checks. */
export async function checksChanged(tx: Tx, projectId: string, owner: CheckOwner) {
  if ('repositoryId' in owner) {
    const repository = await findRepository(tx.db, projectId, owner.repositoryId);
    tx.emit(projectStream(projectId), { type: 'repository.put', repository });
  }
  const isShownAsVerified = and(eq(tasks.outcome, 'verified'), eq(tasks.archived, false));
  const ofTask = (taskId: string) => or(eq(tasks.id, taskId), eq(tasks.entrantOfId, taskId));
  const ofRepository = (repositoryId: string) =>
    and(eq(checkouts.repositoryId, repositoryId), or(inArray(tasks.state, [...activeStates]), isShownAsVerified));
  const affected = await tx.db
    .select({ id: tasks.id })
    .from(tasks)
    .leftJoin(checkouts, eq(checkouts.workspaceId, tasks.workspaceId))
    .where('taskId' in owner ? ofTask(owner.taskId) : ofRepository(owner.repositoryId));
  for (const { id: taskId } of affected) {
    const task = await tryLockTask(tx, taskId);
    // A gate whose checks are running now began with the old list.
    if (task?.pendingMove?.reason === 'checks') await requestProof(tx, task);
    tx.raise('proof_changed', { taskId });
  }
}
