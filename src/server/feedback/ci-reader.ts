import { and, eq, gt } from 'drizzle-orm';
import { KeyedQueue } from '@/common/keyed-queue';
import { holdsTree } from '@/domain/assessment';
import type { Evidence } from '@/domain/evidence';
import { VERIFIED_STATUS } from '@/domain/forge';
import { type ForgeResult, isForgeResult, standingForgeResults } from '@/domain/forge-results';
import { limits } from '@/domain/limits';
import type { CiState } from '@/domain/pull-request';
import { onOneLine } from '@/domain/quoted-text';
import { shortened } from '@/domain/storable';
import { type PullRequestRow, pullRequests } from '../db/schema/pull-requests';
import { tasks } from '../db/schema/tasks';
import { addEvidence, listEvidence, observed } from '../evidence/evidence';
import type { CiResult, ForgeClient } from '../forges/forge-client';
import { ForgeError } from '../forges/forge-error';
import type { Forges } from '../forges/forges';
import type { EventLog, Tx } from '../live/event-log';
import { unsentCiFailures } from '../proof/ci-failures';
import { sendCiFailureIfAllowed } from '../proof/fixes';
import type { Prover } from '../proof/prover';
import { type TaskRow, tryLockTask } from '../tasks/task-row';
import { plainLog, webLink } from './forge-text';

const DETAIL_CHARACTERS = 300;
/**
 * How many runs of one job on one commit are kept while they end alike. New evidence changes the pull request's receipt,
 * and a job that runs on each edit of the description would otherwise run for ever.
 */
const ALIKE_RUNS = { passed: 1, failed: 3, error: 3 };

export interface CiDeps {
  log: EventLog;
  forges: Forges;
  prover: Prover;
}

type Finished = CiResult & { state: 'passed' | 'failed' | 'error' };

const isFinished = (result: CiResult): result is Finished => result.state !== 'pending' && result.state !== 'skipped';

function stateOf(results: CiResult[]): CiState {
  if (results.some(({ state }) => state === 'failed' || state === 'error')) return 'failed';
  if (results.some(({ state }) => state === 'pending')) return 'pending';
  return results.length > 0 ? 'passed' : 'none';
}

/** The results that count, each under a name of its own that is fit to store. */
function countedResults(results: CiResult[]) {
  const counted = new Map<string, CiResult>();
  for (const result of results) {
    if (result.state === 'skipped' || result.name.toLowerCase() === VERIFIED_STATUS) continue;
    const name = shortened(onOneLine(result.name), limits.nameCharacters) || 'CI';
    // Two long names can begin alike. The one's pass must not hide the other's failure.
    const other = counted.get(name);
    if (!other || other.state === 'passed' || stateOf([result]) === 'failed') counted.set(name, { ...result, name });
  }
  return [...counted.values()];
}

const resultsOnTree = (evidence: Evidence[], pull: PullRequestRow) =>
  standingForgeResults(evidence).filter(
    ({ repositoryId, tree }) => repositoryId === pull.repositoryId && tree === pull.headTree,
  );

/** The forge's CI results that the task's evidence lacks. */
function newsIn(results: CiResult[], evidence: Evidence[], pull: PullRequestRow) {
  const stored = resultsOnTree(evidence, pull);
  function isStored({ id, name, state }: Finished) {
    const isAlike = (each: ForgeResult) =>
      each.name === name && each.commit === pull.headCommit && each.status === state;
    const standing = stored.find(isAlike);
    const runs = evidence.filter(isForgeResult).filter(isAlike).length;
    return standing !== undefined && (standing.forgeRunId === id || runs >= ALIKE_RUNS[state]);
  }
  const isOver = results.every(isFinished);
  return {
    finished: results.filter(isFinished).filter((result) => !isStored(result)),
    // No later run would ever clear these. While CI runs, they may only be waiting for their turn.
    gone: stored.filter(({ name, status }) => isOver && status !== 'passed' && !results.some((it) => it.name === name)),
  };
}

/** Turns what CI says about a pull request's last commit into its task's evidence. */
export class CiReader {
  private readonly byPullRequest = new KeyedQueue();
  /** Runs whose log did not arrive at the first try. */
  private readonly missedLogs = new Set<string>();

  constructor(private readonly deps: CiDeps) {}

  read(pull: PullRequestRow) {
    return this.byPullRequest.run(pull.id, () => this.readNow(pull));
  }

  /** Catches up on failures that could not go to the agent when they came, as while a question of its was open. */
  async sendWaitingFailures({ projectId, repositoryId }: { projectId: string; repositoryId: string }) {
    const { log } = this.deps;
    const failing = await log.db
      .select({ taskId: tasks.id })
      .from(pullRequests)
      .innerJoin(tasks, eq(tasks.id, pullRequests.taskId))
      .where(
        and(
          eq(pullRequests.projectId, projectId),
          eq(pullRequests.repositoryId, repositoryId),
          eq(pullRequests.state, 'open'),
          eq(pullRequests.ci, 'failed'),
          gt(tasks.fixAttempts, tasks.fixesSent),
        ),
      );
    for (const { taskId } of failing) {
      await log.commit(async (tx) => {
        const task = await tryLockTask(tx, taskId);
        if (task) await sendUnsent(tx, task);
      });
    }
  }

  drain() {
    return this.byPullRequest.drain();
  }

  private async readNow(pull: PullRequestRow): Promise<CiState> {
    if (pull.headTree === null) return 'pending';
    const { log, prover } = this.deps;
    const results = countedResults(await this.ask(pull, (client) => client.ciResults(pull.path, pull.headCommit)));
    const { finished, gone } = newsIn(results, await listEvidence(log.db, pull.taskId), pull);
    if (finished.length === 0 && gone.length === 0) return stateOf(results);

    const outputs = new Map<string, string>();
    for (const result of finished.filter(({ state }) => state !== 'passed')) {
      outputs.set(result.name, await this.ask(pull, (client) => this.outputOf(client, pull, result)));
    }
    const [task] = await log.db.select().from(tasks).where(eq(tasks.id, pull.taskId));
    if (task) await prover.refresh(task);
    await log.commit((tx) => store(tx, pull, results, outputs));
    return stateOf(results);
  }

  /** A forge keeps logs apart from the rest, so one that stays out of reach must not keep the failure from the task. */
  private async outputOf(client: ForgeClient, pull: PullRequestRow, result: CiResult) {
    const run = `${pull.id} ${result.id}`;
    const summary = shortened(plainLog(result.summary), limits.checkOutputCharacters);
    const wasMissed = this.missedLogs.delete(run);
    try {
      return plainLog((await client.logEnd(pull.path, result, limits.checkOutputCharacters)) ?? '') || summary;
    } catch (error) {
      if (!(error instanceof ForgeError) || error.failure === 'rate_limit') throw error;
      if (error.failure === 'away' && !wasMissed) {
        this.missedLogs.add(run);
        throw error;
      }
      return `${summary}\n\nThe job’s log could not be read. ${error.message}`.trim();
    }
  }

  private ask<Result>({ projectId, forgeId }: PullRequestRow, work: (client: ForgeClient) => Promise<Result>) {
    return this.deps.forges.call({ projectId, userId: null }, forgeId, work);
  }
}

async function store(tx: Tx, pull: PullRequestRow, results: CiResult[], outputs: Map<string, string>) {
  const { repositoryId, headCommit: commit, headTree: tree } = pull;
  const task = await tryLockTask(tx, pull.taskId);
  const isStillHead = and(eq(pullRequests.id, pull.id), eq(pullRequests.headCommit, commit));
  if (!task || (await tx.db.$count(pullRequests, isStillHead)) === 0) return;

  const { finished, gone } = newsIn(results, await listEvidence(tx.db, task.id), pull);
  const origin = { kind: 'ci', name: `${pull.path}#${pull.number}` } as const;
  for (const { id, name, state, summary, url } of finished) {
    const body = {
      kind: 'check',
      name,
      status: state,
      detail: shortened(onOneLine(plainLog(summary)), DETAIL_CHARACTERS),
      repositoryId,
      commit,
      url: webLink(url) ?? undefined,
      wasCurrent: holdsTree(task.tree, tree),
      forgeRunId: id,
    } as const;
    await addEvidence(tx, task, origin, body, { tree, output: outputs.get(name) });
  }
  for (const { id: findingId, name } of gone) {
    const text = `The job “${name}” no longer runs on the pull request’s last commit.`;
    await addEvidence(tx, task, observed, { kind: 'resolution', findingId, text });
  }
  await sendUnsent(tx, task);
}

async function sendUnsent(tx: Tx, task: TaskRow) {
  const unsent = await unsentCiFailures(tx.db, task, await listEvidence(tx.db, task.id));
  if (unsent.length > 0) await sendCiFailureIfAllowed(tx, task);
}
