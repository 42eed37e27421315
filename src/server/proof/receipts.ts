import { type Actor, requireReader } from '@/domain/access';
import type { EvidenceOf } from '@/domain/evidence';
import type { ReceiptInput } from '@/domain/proof-input';
import { gapsOf, latestChange, type Receipt } from '@/domain/receipt';
import { isActive } from '@/domain/task';
import type { Host } from '@/host/host';
import { type Db, readTogether } from '../db/database';
import { assessTask, readOutput } from '../evidence/evidence';
import { findTaskRow, readTask } from '../tasks/task-row';
import { readUsage } from '../usage/task-usage';
import { inspect } from './inspect';
import type { Prover } from './prover';

/** What is known about a task, read against its files as they are now. */
export class Receipts {
  constructor(
    private readonly db: Db,
    private readonly host: Host,
    private readonly prover: Prover,
  ) {}

  /** The task, which is called verified only if its files are still the ones that passed. */
  async task(actor: Actor, taskId: string) {
    requireReader(actor, taskId);
    const row = await findTaskRow(this.db, actor.projectId, taskId);
    if (row.outcome === 'verified' && isActive(row.state)) await this.prover.refresh(row);
    return readTask(this.db, actor.projectId, taskId);
  }

  output(actor: Actor, { taskId, evidenceId }: { taskId: string; evidenceId: string }) {
    requireReader(actor, taskId);
    return readOutput(this.db, { id: taskId, projectId: actor.projectId }, evidenceId);
  }

  async receipt(actor: Actor, { taskId, offset, limit }: ReceiptInput): Promise<Receipt> {
    requireReader(actor, taskId);
    const { projectId } = actor;
    const seen = await findTaskRow(this.db, projectId, taskId);
    const files = await this.prover.refresh(seen);
    const liveChange = files && (await inspect(this.host.trees, files, [])).change;
    return readTogether(this.db, async (db) => {
      const row = await findTaskRow(db, projectId, taskId);
      const { title, state, step, execution, outcome, control, sessions } = await readTask(db, projectId, taskId);
      const assessment = await assessTask(db, row);
      const { checks, findings, nextStep, evidence } = assessment;
      const decision = evidence.find(
        (entry): entry is EvidenceOf<'sign_off' | 'override'> => entry.id === row.decisionId,
      );
      const facts = {
        state,
        tree: row.tree,
        proven_tree: row.provenTree,
        diff: liveChange ?? latestChange(evidence),
        usage: await readUsage(db, taskId),
      };
      return {
        task_id: taskId,
        title,
        goal: row.prompt,
        step,
        axes: { execution, outcome, control },
        ...facts,
        checks,
        findings,
        decision: decision ?? null,
        gaps: gapsOf(assessment, outcome, facts),
        next_step: nextStep,
        sessions,
        evidence: evidence.toReversed().slice(offset, offset + limit),
        evidence_total: evidence.length,
      };
    });
  }
}
