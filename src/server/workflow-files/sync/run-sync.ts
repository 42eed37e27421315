import { AppError } from '@/domain/error';
import type { Workflow } from '@/domain/workflow';
import type { SyncReport, WorkflowSource } from '@/domain/workflow-sync';
import type { Repositories } from '@/host/host';
import type { EventLog, Tx } from '../../live/event-log';
import { lockWorkflowList, setSynced } from '../../workflows/workflow-writes';
import { isSameName } from '../../workflows/workflows';
import { messageAt } from '../format/file-position';
import { readWorkflowFile } from '../format/read-file';
import type { KnownAgents } from '../format/read-profile';
import { capped } from '../warnings';
import { applyWorkflow, type DefinesWorkflow, type Definition } from './apply-workflow';
import { listBranchFiles, listUncommittedFiles } from './branch-files';

type Findings = Omit<SyncReport, 'at'>;

/** Makes synced workflows editable, and returns their names. */
export async function release(tx: Tx, projectId: string, isDue: (workflow: Workflow, file: string) => boolean) {
  const all = await lockWorkflowList(tx, projectId);
  const due = all.filter((workflow) => workflow.synced && isDue(workflow, workflow.synced.file));
  for (const { id } of due) await setSynced(tx, projectId, id, null);
  return due.map(({ name }) => name);
}

/** Reads every file first, then commits each workflow by itself, so that one refusal holds up no other. */
export async function runSync(
  log: EventLog,
  repositories: Repositories,
  projectId: string,
  source: WorkflowSource,
  agents: KnownAgents,
) {
  const outcomes = { created: [], updated: [], unchanged: [], released: [] };
  const findings: Findings = { commit: null, ...outcomes, problems: [], warnings: [] };
  const reported = (describe: (cause: string) => string) => (error: unknown) => {
    if (!(error instanceof AppError)) throw error;
    findings.problems.push(describe(error.message));
    return null;
  };

  const listing = await listBranchFiles(repositories, source).catch(
    reported((cause) => `Nothing was synced. ${cause}`),
  );
  if (!listing) return findings;

  const definitions: Definition[] = [];
  const frozen = new Set<string>();
  for (const { path, read } of listing.files) {
    const file = await read()
      .then((text) => readWorkflowFile(text, agents))
      .catch(reported((cause) => `${path} was skipped. ${cause}`));
    if (!file) {
      frozen.add(path);
      continue;
    }
    const warnings = [file, ...file.workflows].flatMap((part) => part.warnings);
    findings.warnings.push(...capped(warnings).map((warning) => `${path}: ${warning}`));
    definitions.push(...file.workflows.map(({ draft }) => ({ draft, synced: { sourceId: source.id, file: path } })));
  }

  const firstIn = (file: string, name: string) =>
    definitions.find(({ draft, synced }) => synced.file === file && isSameName(draft.name, name));
  const holds: DefinesWorkflow = (file, name) => frozen.has(file) || firstIn(file, name) !== undefined;
  for (const definition of definitions) {
    const { name } = definition.draft;
    const { file } = definition.synced;
    const skipped = (cause: string) => `${file}: ${messageAt({ workflow: name }, `Skipped. ${cause}`)}`;
    if (firstIn(file, name) !== definition) {
      findings.problems.push(skipped('The file has this name twice. Rename one of them.'));
      continue;
    }
    const outcome = await log.commit((tx) => applyWorkflow(tx, projectId, definition, holds)).catch(reported(skipped));
    if (outcome) findings[outcome].push(name);
  }

  const hasLeft = ({ name }: Workflow, file: string) =>
    !frozen.has(file) && !definitions.some(({ draft }) => isSameName(draft.name, name));
  const released = await log.commit((tx) => release(tx, projectId, hasLeft));
  const uncommitted = await listUncommittedFiles(repositories, source);
  return { ...findings, commit: listing.commit, released, uncommitted, warnings: capped(findings.warnings) };
}
