import { isDeepStrictEqual } from 'node:util';
import { type Actor, hasRole, requireReader } from '@/domain/access';
import type { Attempt } from '@/domain/control';
import { noSuchSession } from '@/domain/error';
import { limits } from '@/domain/limits';
import { namedTests } from '@/domain/named-tests';
import type { ReceiptInput } from '@/domain/proof-input';
import { decisionOf, summarise } from '@/domain/proof-summary';
import type { Race } from '@/domain/race';
import { acceptedFindings, gapsOf, latestChange, type Receipt } from '@/domain/receipt';
import { receiptMarkdown } from '@/domain/receipt-markdown';
import type { Host } from '@/host/host';
import { type Db, readTogether } from '../db/database';
import { assessTask, readOutput } from '../evidence/evidence';
import type { EventLog } from '../live/event-log';
import { findTaskRow, readTask, type TaskRow } from '../tasks/task-row';
import { findWorkspace, listCheckouts } from '../workspaces/workspace-row';
import { renewSummary } from './axes';
import { readChange } from './inspect';
import type { Prover } from './prover';
import { foldersToHide, readPermissions, readRepository } from './receipt-facts';
import { readTurnResults } from './turn-results';

const LISTED_ATTEMPTS = 20;
const LISTED_PERMISSIONS = 20;

interface ReceiptDeps {
  log: EventLog;
  host: Host;
  prover: Prover;
  dataFolder: string;
  /** These two are handed in, because attempts and races depend on proof. */
  readAttempts(db: Db, taskId: string, limit: number): Promise<Attempt[]>;
  readRace(db: Db, task: TaskRow): Promise<Race | null>;
}

const withoutExaminations = ({ examinations: _, ...race }: Race) => race;

/** What is known about a task, read against its files as they are now. */
export class Receipts {
  private readonly db: Db;

  constructor(private readonly deps: ReceiptDeps) {
    this.db = deps.log.db;
  }

  /** The task, which is called verified or approved only if its files are still the ones that were. */
  async task(actor: Actor, taskId: string) {
    requireReader(actor, taskId);
    const row = await findTaskRow(this.db, actor.projectId, taskId);
    if (row.outcome === 'verified' || row.review.decisions.length > 0) await this.refreshIfAtHand(row);
    const task = await readTask(this.db, actor.projectId, taskId);
    // A mention quotes a note, which is for people.
    return actor.kind === 'agent' ? { ...task, review: { ...task.review, mentions: [] } } : task;
  }

  async turnResults(actor: Actor, { taskId, sessionId }: { taskId: string; sessionId: string }) {
    const { sessions } = await this.task(actor, taskId);
    if (!sessions.some(({ id }) => id === sessionId)) throw noSuchSession(taskId, sessionId);
    return readTogether(this.db, (db) => readTurnResults(db, actor.projectId, taskId, sessionId));
  }

  output(actor: Actor, { taskId, evidenceId }: { taskId: string; evidenceId: string }) {
    requireReader(actor, taskId);
    // An agent can read the CLI's token.
    const showsHidden = actor.kind === 'person' && actor.channel === 'browser' && hasRole(actor.role, 'member');
    return readOutput(this.db, { id: taskId, projectId: actor.projectId }, evidenceId, { showsHidden });
  }

  async markdown(actor: Actor, input: Pick<ReceiptInput, 'taskId'> & Partial<ReceiptInput>) {
    const { taskId, offset = 0, limit = limits.largestPage } = input;
    requireReader(actor, taskId);
    const { receipt, folders } = await this.forExport(actor.projectId, { taskId, offset, limit });
    return receiptMarkdown(receipt, { folders });
  }

  async receipt(actor: Actor, input: ReceiptInput): Promise<Receipt> {
    requireReader(actor, input.taskId);
    return this.receiptIn(actor.projectId, input, (row) => this.refreshIfAtHand(row));
  }

  /** For the server's own use, with the folders that must not be named outside it. */
  async forExport(projectId: string, input: ReceiptInput) {
    const receipt = await this.receiptIn(projectId, input, (row) => this.deps.prover.refresh(row));
    return {
      receipt,
      folders: await foldersToHide(this.db, this.deps.dataFolder, { projectId, taskId: input.taskId }),
    };
  }

  /** A page shows what was last read, rather than wait for a runner or start a container. The gate always reads. */
  private async refreshIfAtHand(row: TaskRow) {
    const { host, prover } = this.deps;
    const { workspace } = await findWorkspace(this.db, { projectId: row.projectId, taskId: row.id });
    return host.runners.ifAtHand(workspace.placement, () => prover.refresh(row));
  }

  private async receiptIn(projectId: string, input: ReceiptInput, refresh: Prover['refresh']): Promise<Receipt> {
    const { log, host } = this.deps;
    const { taskId } = input;
    const seen = await findTaskRow(this.db, projectId, taskId);
    const files = await refresh(seen);
    const checkouts = await listCheckouts(this.db, seen.workspaceId);
    const [diff, repositories] = await Promise.all([
      files && readChange(host.trees, files),
      Promise.all(checkouts.map((checkout) => readRepository(host.trees, checkout, files))),
    ]);
    const onDisk = { diff, repositories };
    const read = () => readTogether(this.db, (db) => this.readReceipt(db, projectId, input, onDisk));

    const { receipt, isSummaryCurrent } = await read();
    if (isSummaryCurrent) return receipt;
    await log.commit((tx) => renewSummary(tx, taskId));
    return (await read()).receipt;
  }

  private async readReceipt(
    db: Db,
    projectId: string,
    { taskId, offset, limit }: ReceiptInput,
    onDisk: Pick<Receipt, 'diff' | 'repositories'>,
  ) {
    const row = await findTaskRow(db, projectId, taskId);
    const task = await readTask(db, projectId, taskId);
    const { title, state, step, execution, outcome, control, verdict, proof, usage, sessions } = task;
    const assessment = await assessTask(db, row);
    const { checks, findings, nextStep, evidence } = assessment;
    const facts = {
      state,
      tree: row.tree,
      proven_tree: row.provenTree,
      diff: onDisk.diff ?? latestChange(evidence),
      usage,
    };
    const race = await this.deps.readRace(db, row);
    const receipt: Receipt = {
      task_id: taskId,
      title,
      goal: row.prompt,
      step,
      axes: { execution, outcome, control },
      verdict,
      proof,
      repositories: onDisk.repositories,
      ...facts,
      checks,
      tests: namedTests(checks),
      findings,
      accepted: acceptedFindings(assessment),
      decision: decisionOf(evidence, row.decisionId),
      gaps: gapsOf(assessment, outcome, facts),
      next_step: nextStep,
      race: race && withoutExaminations(race),
      sessions,
      attempts: await this.deps.readAttempts(db, taskId, LISTED_ATTEMPTS),
      ...(await readPermissions(db, taskId, LISTED_PERMISSIONS)),
      evidence: evidence.toReversed().slice(offset, offset + limit),
      evidence_total: evidence.length,
    };
    return {
      receipt,
      isSummaryCurrent: isDeepStrictEqual(proof, { ...proof, ...summarise(assessment, row.decisionId) }),
    };
  }
}
