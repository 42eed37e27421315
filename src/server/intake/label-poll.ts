import { isDeepStrictEqual } from 'node:util';
import { and, eq, inArray } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import { TASKS_PER_POLL } from '@/domain/issue-label';
import { titleOfIssue } from '@/domain/issue-text';
import type { Host } from '@/host/host';
import { findAgent } from '../agents/agents';
import type { Db } from '../db/database';
import { type IssueLabelRow, issueLabels, issues } from '../db/schema/issues';
import { repositories } from '../db/schema/workspaces';
import type { ForgeClient, ForgeIssue } from '../forges/forge-client';
import { ForgeError } from '../forges/forge-error';
import type { LinkedRepository } from '../forges/forge-poller';
import type { Forges } from '../forges/forges';
import { isSameName } from '../forges/same-name';
import type { EventLog } from '../live/event-log';
import { findWorkflow } from '../workflows/workflows';
import type { Fetcher } from '../workspaces/fetcher';
import { findRepository } from '../workspaces/repositories';
import { isLinkedTo } from './find-source';
import { createIssueTask, defaultBaseOf, lockIntake } from './issue-task';
import { announceLabel } from './label-commands';

/** Each costs two requests or more, and a template can put the label on any number of strangers' issues. */
const JUDGED_PER_POLL = 20;

export interface LabelPollDeps {
  db: Db;
  log: EventLog;
  host: Host;
  root: string;
  forges: Forges;
  fetcher: Fetcher;
}

type Refusal = IssueLabelRow['refused'][number];

const isSameRule = ({ repositoryId, ticket }: IssueLabelRow) =>
  and(eq(issueLabels.repositoryId, repositoryId), eq(issueLabels.ticket, ticket));

/** As the issue has it. Gitea lists every issue if it does not know the label. */
const labelOn = (issue: ForgeIssue, { label }: IssueLabelRow) => issue.labels.find((name) => isSameName(name, label));

/** Those that have ever had a task. A label does not bring back one that was deleted or cancelled. */
async function findTaken(db: Db, repository: LinkedRepository, numbers: number[]) {
  const rows = await db
    .select({ number: issues.number })
    .from(issues)
    .innerJoin(repositories, eq(repositories.id, issues.repositoryId))
    .where(and(isLinkedTo(repository), inArray(issues.number, numbers)));
  return new Set(rows.map(({ number }) => number));
}

/** One poll of a repository for the issues that have its label. */
export class LabelPoll {
  private refused: Refusal[];

  constructor(
    private readonly deps: LabelPollDeps,
    private readonly repository: LinkedRepository,
    private readonly rule: IssueLabelRow,
  ) {
    this.refused = rule.refused;
  }

  async run() {
    let problem: string | null = null;
    try {
      await this.takeNewIssues();
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      problem = error.message;
      // The poller shows it with the forge too.
      if (error instanceof ForgeError) throw error;
    } finally {
      await this.store(problem);
    }
  }

  private async store(problem: string | null) {
    const { rule, refused } = this;
    if (problem === rule.problem && isDeepStrictEqual(refused, rule.refused)) return;
    await this.deps.log.commit(async (tx) => {
      const [stored] = await tx.db.update(issueLabels).set({ problem, refused }).where(isSameRule(rule)).returning();
      if (stored) await announceLabel(tx, stored);
    });
  }

  private async takeNewIssues() {
    const { db } = this.deps;
    const { repository, rule } = this;
    const { projectId, path } = repository;
    await findAgent(db, { projectId, id: rule.agentId });
    await findWorkflow(db, projectId, rule.workflowId);

    const listed = await this.ask((client) => client.listIssues(path, { label: rule.label }));
    const numbers = listed.map(({ number }) => number);
    const taken = await findTaken(db, repository, numbers);
    const waiting = listed.filter((issue) => labelOn(issue, rule) && !taken.has(issue.number));
    const changedAt = new Map(waiting.map(({ number, updatedAt }) => [number, updatedAt]));
    this.refused = this.refused.filter(({ number, updatedAt }) => changedAt.get(number) === updatedAt);
    const settled = new Set(this.refused.map(({ number }) => number));
    const due = waiting.filter(({ number }) => !settled.has(number)).sort((one, other) => one.number - other.number);

    let made = 0;
    for (const issue of due.slice(0, JUDGED_PER_POLL)) {
      const refusal = await this.judge(issue);
      if (refusal) this.refused = [...this.refused, refusal];
      else if ((await this.createTask(issue)) && ++made === TASKS_PER_POLL) return;
    }
  }

  /** The forge names a stranger as the one who set the labels that an issue's template gave it. */
  private judge(issue: ForgeIssue) {
    const { path } = this.repository;
    const { number, url, updatedAt } = issue;
    return this.ask(async (client): Promise<Refusal | null> => {
      const labelledBy = await client.labelledBy(path, number, labelOn(issue, this.rule) ?? this.rule.label);
      const refusal = { number, url, title: titleOfIssue(issue), labelledBy, updatedAt };
      try {
        return labelledBy !== null && (await client.canWrite(path, labelledBy)) ? null : refusal;
      } catch (error) {
        // It concerns this one person, and must not hold up the issues after theirs.
        if (error instanceof ForgeError && error.failure === 'refused') return { ...refusal, problem: error.message };
        throw error;
      }
    });
  }

  /** Returns false if the issue got a task meanwhile, or an owner changed the rule. */
  private async createTask(issue: ForgeIssue) {
    const { db, log, root } = this.deps;
    const { projectId, repositoryId, path } = this.repository;
    const { agentId, workflowId: workflow } = this.rule;
    const repository = await findRepository(db, projectId, repositoryId);
    const { defaultBranch } = await this.ask((client) => client.repository(path));
    const baseRef = await defaultBaseOf(this.deps, projectId, repository, defaultBranch);
    return log.commit(async (tx) => {
      await lockIntake(tx, projectId, workflow);
      const [rule] = await tx.db.select().from(issueLabels).where(isSameRule(this.rule)).for('share');
      if (!rule || (await findTaken(tx.db, this.repository, [issue.number])).size > 0) return false;
      await createIssueTask(
        tx,
        { kind: 'rule', projectId },
        issue,
        { agentId, workflow },
        { root, repository, baseRef },
      );
      return true;
    });
  }

  private ask<Result>(work: (client: ForgeClient) => Promise<Result>) {
    const { projectId, forgeId } = this.repository;
    return this.deps.forges.call({ projectId, userId: null }, forgeId, work);
  }
}
