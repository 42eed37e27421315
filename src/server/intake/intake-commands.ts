import { type Actor, type Person, requireRole } from '@/domain/access';
import { codeWord } from '@/domain/code-words';
import { AppError, fieldError } from '@/domain/error';
import { type IssuePreview, type ListedIssue, shortCommit } from '@/domain/intake';
import type { AllowCommitInput, SearchIssuesInput, TakeIssueInput } from '@/domain/intake-input';
import { readIssueBody, titleOfIssue } from '@/domain/issue-text';
import { phrase } from '@/domain/phrase';
import type { TaskCommand } from '@/domain/task-input';
import type { Host } from '@/host/host';
import { type Db, only } from '../db/database';
import type { ForgeClient, ForgeIssue, ForgePull } from '../forges/forge-client';
import type { Forges } from '../forges/forges';
import type { EventLog, Tx } from '../live/event-log';
import { commitOnce, earlierResult } from '../live/request-key';
import type { RepositoryCommands } from '../repositories/repository-commands';
import { changeTask } from '../tasks/change-task';
import { moverOf } from '../tasks/task-commands';
import { readTask, refuseArchived, type TaskRow } from '../tasks/task-row';
import type { Fetcher } from '../workspaces/fetcher';
import { findRepository, resolveSources } from '../workspaces/repositories';
import { requireSandbox } from './bring-in';
import { findExistingTask, findTaskOfBranch } from './existing-task';
import { findLinkedRepository, findSource, type Source } from './find-source';
import { createIssueTask, defaultBaseOf, lockIntake } from './issue-task';
import { countsAsFork, createPullTask, updateProvenPull } from './pull-task';

const LISTED_ISSUES = 30;
const SEARCHED_PULLS = 100;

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
type Making = (tx: Tx) => Promise<Taken>;

const listed = (kind: ListedIssue['kind'], item: ForgeIssue | ForgePull): ListedIssue => ({
  kind,
  number: item.number,
  url: item.url,
  title: titleOfIssue(item),
  author: item.author,
  updatedAt: item.updatedAt,
});

/** What a person can do with a forge's issues, and with pull requests that others wrote. */
export class IntakeCommands {
  constructor(private readonly deps: IntakeCommandsDeps) {}

  /** A repository's open issues and pull requests, most recently changed first. */
  async search(actor: Actor, { repositoryId, search }: SearchIssuesInput): Promise<ListedIssue[]> {
    requireRole(actor, 'member');
    const { name, forgeId, forgePath: path } = await findRepository(this.deps.db, actor.projectId, repositoryId);
    if (!forgeId || !path) throw notOnForge(name);
    const words = search.trim().toLowerCase();
    const [, digits] = /^#?(\d{1,9})$/.exec(words) ?? [];
    const [issues, pulls] = await this.ask(actor, forgeId, (client) =>
      Promise.all([
        // Forges search no numbers.
        client.listIssues(
          path,
          digits ? { limit: SEARCHED_PULLS } : { search: words || undefined, limit: LISTED_ISSUES },
        ),
        client.listPulls(path, { limit: words ? SEARCHED_PULLS : LISTED_ISSUES }),
      ]),
    );
    const matches = ({ number, title }: ListedIssue) =>
      number === Number(digits) || words.split(/\s+/).every((word) => title.toLowerCase().includes(word));
    return [
      ...issues.map((issue) => listed('issue', issue)).filter((issue) => !digits || matches(issue)),
      ...pulls.map((pull) => listed('pull', pull)).filter(matches),
    ]
      .sort((one, other) => other.updatedAt.localeCompare(one.updatedAt))
      .slice(0, LISTED_ISSUES);
  }

  /** What a task of that address would be. It changes nothing. */
  async preview(actor: Actor, url: string): Promise<IssuePreview> {
    requireRole(actor, 'member');
    const { db } = this.deps;
    const source = await findSource(db, actor.projectId, url);
    const repositoryId = (await findLinkedRepository(db, source))?.id ?? null;
    const task = await findExistingTask(db, source);
    const place = { path: source.path, repositoryId };
    if (source.kind === 'issue') {
      const issue = await this.ask(actor, source.forgeId, (client) => client.issue(source.path, source.number));
      const body = readIssueBody(issue.body);
      return { ...listed('issue', issue), ...place, task, isOpen: issue.isOpen, isFork: false, body };
    }
    const { pull, isFork } = await this.readPull(actor, source);
    const ownTask = task ?? (await findTaskOfBranch(db, source, pull));
    return { ...listed('pull', pull), ...place, task: ownTask, isOpen: pull.state === 'open', isFork, body: null };
  }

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
    let making: Making;
    if (existing) making = async () => ({ taskId: existing.id, isNew: false });
    else if (source.kind === 'issue') making = await this.prepareIssue(actor, source, input);
    else making = await this.preparePull(actor, source, input);
    return answer(await commitOnce(log, request, making));
  }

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

  private async prepareIssue(person: Person, source: Source, input: TakeIssueInput): Promise<Making> {
    const { root } = this.deps;
    const { projectId, userId } = person;
    const { forgeId, path, number } = source;
    if (!input.agentId) throw fieldError('agentId', phrase`name the agent that is to work on the issue.`);
    const [issue, { defaultBranch }] = await this.ask(person, forgeId, (client) =>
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

  private async preparePull(person: Person, asked: Source, input: TakeIssueInput): Promise<Making> {
    const { db, host, root, fetcher } = this.deps;
    const { projectId, userId } = person;
    if (input.race) throw fieldError('race', phrase`a pull request’s task has no agent, so it cannot be a race.`);
    const { pull, isFork } = await this.readPull(person, asked);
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

  private readPull(person: Person, { forgeId, path, number }: Source) {
    return this.ask(person, forgeId, async (client) => {
      const pull = await client.pull(path, number);
      return { pull, isFork: await countsAsFork(client, path, pull) };
    });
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

  private ask<Result>({ projectId, userId }: Person, forgeId: string, work: (client: ForgeClient) => Promise<Result>) {
    return this.deps.forges.call({ projectId, userId }, forgeId, work);
  }
}

export const notOnForge = (name: string) =>
  new AppError(
    'precondition',
    phrase`${name} is on none of this project’s forges. An owner can add its forge in Settings.`,
  );

function provenPullOf(task: TaskRow) {
  refuseArchived(task);
  if (!task.provesPull) throw new AppError('precondition', phrase`This task proves no pull request.`);
  return task.provesPull;
}
