import { eq } from 'drizzle-orm';
import { type Actor, requireRole } from '@/domain/access';
import { type ImportPreview, outlineOf } from '@/domain/workflow-file';
import type { ImportInput } from '@/domain/workflow-file-input';
import type { Db } from '../db/database';
import { kandevImports } from '../db/schema/workflow-files';
import type { EventLog } from '../live/event-log';
import { commitOnce } from '../live/request-key';
import { addWorkflow, lockWorkflowList, replaceWorkflow } from '../workflows/workflow-writes';
import { findWorkflow, listWorkflows, lockWorkflow } from '../workflows/workflows';
import { messageAt, quoted } from './format/file-position';
import { readWorkflowFile } from './format/read-file';
import { writeWorkflowFile } from './format/write-file';
import { type Offer, planImport } from './import-plan';
import { offerKandevRows } from './kandev/offer';
import { readKandevTables } from './kandev/tables';
import { knownAgents } from './known-agents';
import { matchSteps } from './match-steps';

async function readImportedOrigins(db: Db, projectId: string) {
  const rows = await db.select().from(kandevImports).where(eq(kandevImports.projectId, projectId));
  return new Set(rows.map(({ origin }) => origin));
}

const asksToReplace = (input: ImportInput) => 'replace' in input && input.replace;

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
    const { all, result } = planImport(offer, {
      existing: await listWorkflows(db, projectId),
      importedOrigins: await readImportedOrigins(db, projectId),
      replace: asksToReplace(input),
    });
    const losses: string[] = [];
    for (const { draft, replaces } of all) {
      const dropped = replaces ? (await matchSteps(db, replaces, draft)).dropped : [];
      const sentences = dropped.map(({ name }) => `Replacing it deletes the step ${quoted(name)}.`);
      losses.push(...sentences.map((sentence) => messageAt({ workflow: draft.name }, sentence)));
    }
    const workflows = all.map(({ draft, skip, replaces }) => ({
      name: draft.name,
      steps: outlineOf(draft),
      skip: skip ?? null,
      replaces: replaces !== undefined,
    }));
    return { ...result, warnings: [...losses, ...result.warnings], workflows };
  }

  async import(actor: Actor, input: ImportInput) {
    const { projectId } = actor;
    const offer = await this.read(actor, input);
    return commitOnce(this.log, { projectId, operation: 'workflow.import', input }, async (tx) => {
      const { accepted, result } = planImport(offer, {
        existing: await lockWorkflowList(tx, projectId),
        importedOrigins: await readImportedOrigins(tx.db, projectId),
        replace: asksToReplace(input),
      });
      for (const { draft, origin, replaces } of accepted) {
        if (replaces) {
          const stored = await lockWorkflow(tx, { projectId, workflowId: replaces.id });
          await replaceWorkflow(tx, projectId, stored, (await matchSteps(tx.db, stored, draft)).matched);
        } else {
          await addWorkflow(tx, projectId, draft);
        }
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
