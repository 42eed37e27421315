import { and, eq } from 'drizzle-orm';
import { newId } from '@/common/id';
import { type Actor, requireRole } from '@/domain/access';
import type { SetLabelInput } from '@/domain/intake-input';
import type { IssueLabel } from '@/domain/issue-label';
import { findAgent } from '../agents/agents';
import { issueLabels } from '../db/schema/issues';
import type { EventLog, Tx } from '../live/event-log';
import { commitOnce } from '../live/request-key';
import { projectStream } from '../live/stream';
import { findWorkflow } from '../workflows/workflows';
import { findRepository } from '../workspaces/repositories';
import { notOnForge } from './find-source';

/** The repository is sent out again, so that screens reread its label. */
export async function announceLabel(tx: Tx, { projectId, repositoryId }: { projectId: string; repositoryId: string }) {
  const repository = await findRepository(tx.db, projectId, repositoryId);
  tx.emit(projectStream(projectId), { type: 'repository.put', repository });
}

/** Shows and sets the label that makes tasks of a repository's issues. */
export class LabelCommands {
  constructor(private readonly log: EventLog) {}

  async get(actor: Actor, repositoryId: string): Promise<IssueLabel | null> {
    requireRole(actor, 'viewer');
    const { db } = this.log;
    await findRepository(db, actor.projectId, repositoryId);
    const [row] = await db.select().from(issueLabels).where(eq(issueLabels.repositoryId, repositoryId));
    if (!row) return null;
    const { label, agentId, workflowId, problem } = row;
    return { label, agentId, workflowId, problem, refused: row.refused.map(({ updatedAt: _, ...issue }) => issue) };
  }

  async set(actor: Actor, input: SetLabelInput) {
    requireRole(actor, 'owner');
    const { projectId } = actor;
    const { repositoryId, rule } = input;
    await commitOnce(this.log, { projectId, operation: 'intake.setLabel', input }, async (tx) => {
      const { name, forgeId } = await findRepository(tx.db, projectId, repositoryId);
      await announceLabel(tx, { projectId, repositoryId });
      if (!rule) {
        const isOwn = and(eq(issueLabels.projectId, projectId), eq(issueLabels.repositoryId, repositoryId));
        await tx.db.delete(issueLabels).where(isOwn);
        return {};
      }
      if (!forgeId) throw notOnForge(name);
      const { label, agentId } = rule;
      await findAgent(tx.db, { projectId, id: agentId });
      const { id: workflowId } = await findWorkflow(tx.db, projectId, rule.workflow);
      const fields = { ticket: newId('ticket'), label, agentId, workflowId, problem: null, refused: [] };
      await tx.db
        .insert(issueLabels)
        .values({ projectId, repositoryId, ...fields })
        .onConflictDoUpdate({ target: issueLabels.repositoryId, set: fields });
      tx.raise('forge_poll_due', { repositoryId });
      return {};
    });
    return this.get(actor, repositoryId);
  }
}
