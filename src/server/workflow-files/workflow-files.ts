import { eq } from 'drizzle-orm';
import { type Actor, requireRole } from '@/domain/access';
import { type ImportPreview, outlineOf } from '@/domain/workflow-file';
import type { ImportInput } from '@/domain/workflow-file-input';
import type { Db } from '../db/database';
import { kandevImports } from '../db/schema/workflow-files';
import type { EventLog } from '../live/event-log';
import { commitOnce } from '../live/request-key';
import { addWorkflow, lockWorkflowList } from '../workflows/workflow-writes';
import { findWorkflow, listWorkflows } from '../workflows/workflows';
import { readWorkflowFile } from './format/read-file';
import { writeWorkflowFile } from './format/write-file';
import { type Offer, planImport } from './import-plan';
import { offerKandevRows } from './kandev/offer';
import { readKandevTables } from './kandev/tables';
import { knownAgents } from './known-agents';

async function readMarkers(db: Db, projectId: string) {
  const rows = await db.select().from(kandevImports).where(eq(kandevImports.projectId, projectId));
  return new Set(rows.map(({ origin }) => origin));
}

/** Import, from a file's text or a Kandev database, and export. */
export class WorkflowFiles {
  constructor(private readonly log: EventLog) {}

  async export(actor: Actor, reference: string) {
    requireRole(actor, 'viewer');
    return writeWorkflowFile(await findWorkflow(this.log.db, actor.projectId, reference));
  }

  async preview(actor: Actor, input: ImportInput): Promise<ImportPreview> {
    const { db } = this.log;
    const { projectId } = actor;
    const offer = await this.read(actor, input);
    const { all, result } = planImport(offer, await listWorkflows(db, projectId), await readMarkers(db, projectId));
    const workflows = all.map(({ draft, skip }) => ({ name: draft.name, steps: outlineOf(draft), skip: skip ?? null }));
    return { ...result, workflows };
  }

  async import(actor: Actor, input: ImportInput) {
    const { projectId } = actor;
    const offer = await this.read(actor, input);
    return commitOnce(this.log, { projectId, operation: 'workflow.import', input }, async (tx) => {
      const existing = await lockWorkflowList(tx, projectId);
      const { added, result } = planImport(offer, existing, await readMarkers(tx.db, projectId));
      for (const { draft, origin } of added) {
        await addWorkflow(tx, projectId, draft);
        if (origin !== undefined) await tx.db.insert(kandevImports).values({ projectId, origin, importedAt: tx.now });
      }
      return result;
    });
  }

  private async read(actor: Actor, input: ImportInput): Promise<Offer> {
    // A path can name any file of the server.
    requireRole(actor, 'text' in input ? 'member' : 'owner');
    const agents = await knownAgents(this.log.db, actor.projectId);
    if ('text' in input) return readWorkflowFile(input.text, agents);
    return offerKandevRows(await readKandevTables(input.path), { agents, all: input.all });
  }
}
