import { type Actor, type Person, requireRole } from '@/domain/access';
import { codeWord } from '@/domain/code-words';
import { AppError, fieldError } from '@/domain/error';
import type { TakeIssueInput } from '@/domain/intake-input';
import { phrase } from '@/domain/phrase';
import type { Host } from '@/host/host';
import { type Db, only } from '../db/database';
import type { Forges } from '../forges/forges';
import type { EventLog, Tx } from '../live/event-log';
import { commitOnce, earlierResult } from '../live/request-key';
import type { RepositoryCommands } from '../repositories/repository-commands';
import { moverOf } from '../tasks/task-commands';
import { readTask } from '../tasks/task-row';
import type { Fetcher } from '../workspaces/fetcher';
import { resolveSources } from '../workspaces/repositories';
import { requireSandbox } from './bring-in';
import { findExistingTask, findTaskOfBranch } from './existing-task';
import { findLinkedRepository, findSource, type Source } from './find-source';
import { createIssueTask, defaultBaseOf, lockIntake } from './issue-task';
import { createPullTask, readPull } from './pull-task';

export interface IntakeCommandsDeps {
  db: Db;
  log: EventLog;
  host: Host;
  root: string;
  forges: Forges;
  fetcher: Fetcher;
  repositoryCommands: RepositoryCommands;
}

interface Taken {
  taskId: string;
  isNew: boolean;
}

/** Makes the task, once the forge and git have been asked. */
type MakeTask = (tx: Tx) => Promise<Taken>;

/** Makes a task of the issue or pull request that a person names. */
export class IntakeCommands {
  constructor(private readonly deps: IntakeCommandsDeps) {}

  /** Makes the task of an issue or a pull request. If that has one already, it is returned with `isNew: false`. */
  async take(actor: Actor, input: TakeIssueInput) {
    requireRole(actor, 'member');
    const { db, log } = this.deps;
    const { projectId } = actor;
    const request = { projectId, operation: 'intake.take', input };
    const answer = async ({ taskId, isNew }: Taken) => ({ ...(await readTask(db, projectId, taskId)), isNew });
    const earlier = await earlierResult<Taken>(db, request);
    if (earlier) return answer(earlier);

    const source = await findSource(db, projectId, input.url);
    const existing = await findExistingTask(db, source);
    let makeTask: MakeTask;
    if (existing) makeTask = async () => ({ taskId: existing.id, isNew: false });
    else if (source.kind === 'issue') makeTask = await this.prepareIssue(actor, source, input);
    else makeTask = await this.preparePull(actor, source, input);
    return answer(await commitOnce(log, request, makeTask));
  }

  private async prepareIssue(person: Person, source: Source, input: TakeIssueInput): Promise<MakeTask> {
    const { root } = this.deps;
    const { projectId, userId } = person;
    const { forgeId, path, number } = source;
    if (!input.agentId) throw fieldError('agentId', phrase`name the agent that is to work on the issue.`);
    const [issue, { defaultBranch }] = await this.deps.forges.call(person, forgeId, (client) =>
      Promise.all([client.issue(path, number), client.repository(path)]),
    );
    const repository = await this.repositoryOf(person, source);
    const { baseBranch } = input;
    const baseRef = baseBranch
      ? only(await resolveSources(this.deps, person, [{ path: repository.path, baseBranch }])).baseRef
      : await defaultBaseOf(this.deps, projectId, repository, defaultBranch);
    return async (tx) => {
      await lockIntake(tx, projectId, input.workflow);
      const existing = await findExistingTask(tx.db, source);
      if (existing) return { taskId: existing.id, isNew: false };
      const placement = { root, repository, baseRef, assigneeId: userId };
      const taskId = await createIssueTask(tx, { ...moverOf(person), projectId }, issue, input, placement);
      return { taskId, isNew: true };
    };
  }

  private async preparePull(person: Person, asked: Source, input: TakeIssueInput): Promise<MakeTask> {
    const { db, host, root, fetcher } = this.deps;
    const { projectId, userId } = person;
    if (input.race) throw fieldError('race', phrase`a pull request’s task has no agent, so it cannot be a race.`);
    if (input.runnerLabel) throw fieldError('runnerLabel', phrase`cannot be given for a pull request`);
    const { pull, isFork } = await readPull(this.deps.forges, person, asked);
    const ownTask = await findTaskOfBranch(db, asked, pull);
    if (ownTask) return async () => ({ taskId: ownTask.id, isNew: false });
    if (pull.state !== 'open') {
      throw new AppError(
        'precondition',
        phrase`Pull request #${pull.number} is ${codeWord(pull.state)}, so there is nothing to prove.`,
      );
    }
    if (isFork) await requireSandbox(host);
    const repository = await this.repositoryOf(person, asked);
    const source = { ...asked, path: repository.forgePath ?? asked.path };
    const baseRef = await fetcher.remoteRefOf(projectId, repository.id, pull.base);
    return async (tx) => {
      const workflow = await lockIntake(tx, projectId, input.workflow);
      const existing = await findExistingTask(tx.db, source);
      if (existing) return { taskId: existing.id, isNew: false };
      const placement = { root, workflow, source, repository, baseRef, isFork, assigneeId: userId };
      const taskId = await createPullTask(tx, { ...moverOf(person), projectId }, pull, input, placement);
      return { taskId, isNew: true };
    };
  }

  private async repositoryOf(person: Person, source: Source) {
    const { db, repositoryCommands } = this.deps;
    const known = await findLinkedRepository(db, source);
    if (known) return known;
    if (person.role !== 'owner') {
      throw new AppError(
        'forbidden',
        phrase`${source.path} is not one of this project’s repositories. Ask an owner to add it in Settings, or with "taskproof repo add".`,
      );
    }
    return repositoryCommands.ensureCloned(person, source);
  }
}
